#pragma once

typedef struct {
    int doubled;  /* twice the source's side */
    int repeated; /* the output that one past that is a copy of */
    int taps;
} PyrUpAxis;
