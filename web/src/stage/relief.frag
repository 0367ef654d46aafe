#version 300 es
precision highp float;

uniform sampler2D colours;
uniform bool isColoured;

in vec2 place;
in vec3 normal;
in float wall;

out vec4 pixel;

// From the north-west, as `hillshade` has it, so that a recipe's own shading agrees.
const vec3 SUN = normalize(vec3(-1, 1, 1.4));
const vec3 CLAY = vec3(0.8, 0.77, 0.72);
const vec3 ROCK = vec3(0.3, 0.27, 0.26);

void main() {
  vec3 facing = normalize(normal);
  float sunlit = max(dot(facing, SUN), 0.0);
  vec4 paint = texture(colours, place);
  // Colours mostly bring shading of their own, so they get less of ours.
  vec3 ground = isColoured ? (paint.rgb + (1.0 - paint.a) * CLAY) * (0.65 + 0.5 * sunlit) : CLAY * (0.3 + 0.85 * sunlit);
  vec3 side = ROCK * (1.0 - 0.35 * wall) * (1.0 + 0.25 * dot(facing, SUN));
  pixel = vec4(wall > 0.0 ? side : ground, 1);
}
