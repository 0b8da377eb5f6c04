model_type: MEI
dim: [8, 8]
mirror_parameters: {xi: 1.2}
distortion_parameters: {k1: 0.1, k2: 0, p1: 0, p2: 0}
projection_parameters: {gamma1: 9, gamma2: 9, u0: 4, v0: 4}
binning_x: 2
