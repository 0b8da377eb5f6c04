%YAML:1.0
map1: !!opencv-matrix
  rows: 1
  cols: 2
  dt: "2s"
  data: [1, 2, 3, 4]
map2: {rows: 1, cols: 2, dt: f, data: [.Nan, 5.]}
