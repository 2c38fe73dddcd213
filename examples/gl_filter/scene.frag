#version 330 core
// Coloured balls that circle over a chequered floor.

uniform float seconds;
uniform vec2 size;
out vec4 color;

void main() {
  vec2 place = (gl_FragCoord.xy - 0.5 * size) / size.y;
  vec3 shade = mix(vec3(0.75, 0.82, 0.9), vec3(0.25, 0.45, 0.8), place.y + 0.3);
  if (place.y < -0.05) {
    vec2 ground = vec2(place.x, 1.0) / -place.y;
    float tile = mod(floor(ground.x) + floor(ground.y), 2.0);
    shade = mix(shade, vec3(0.3 + 0.3 * tile), smoothstep(0.05, 0.3, -place.y));
  }
  float nearest = 1e9;
  for (int i = 0; i < 9; ++i) {
    float angle = 0.4 * seconds + float(i) * radians(40.0);
    vec3 centre = vec3(2.0 * cos(angle), -0.45, 3.6 + 1.4 * sin(angle));
    vec2 offset = (place * centre.z - centre.xy) / 0.42;
    if (dot(offset, offset) > 1.0 || centre.z > nearest) continue;
    nearest = centre.z;
    float light = max(dot(vec3(offset, sqrt(1.0 - dot(offset, offset))), vec3(-0.42, 0.64, 0.64)), 0.0);
    shade = (0.55 + 0.45 * cos(0.7 * float(i) + vec3(0, 2, 4))) * (0.25 + 0.75 * light) + pow(light, 60.0);
  }
  color = vec4(shade, 1.0);
}
