// Shared by the host and the kernel.

#pragma once

enum Material { Matte, Metal, Glass };

struct Sphere {
  float x, y, z, radius;
  float red, green, blue;
  enum Material material;
};

enum { Width = 960, Height = 540, SamplesPerPixel = 24 };
