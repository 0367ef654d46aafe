#version 300 es
// A lattice one unit wide, with a ring of vertices around it that hang down as its walls.

uniform highp sampler2D heights;
uniform mat4 camera;
uniform float exaggeration;
uniform float waterLevel;

out vec2 place;
out vec3 normal;
out float wall;

const float BASE = 0.025;

float heightAt(ivec2 at) {
  ivec2 inside = clamp(at, ivec2(0), textureSize(heights, 0) - 1);
  return exaggeration * max(texelFetch(heights, inside, 0).r, waterLevel);
}

void main() {
  int last = textureSize(heights, 0).x - 1;
  ivec2 ringed = ivec2(gl_VertexID % (last + 3), gl_VertexID / (last + 3)) - 1;
  ivec2 at = clamp(ringed, 0, last);
  place = vec2(at) / float(last);
  wall = float(ringed != at);

  float east = heightAt(at + ivec2(1, 0)) - heightAt(at - ivec2(1, 0));
  float north = heightAt(at - ivec2(0, 1)) - heightAt(at + ivec2(0, 1));
  normal = ringed == at ? vec3(-east, -north, 2.0 / float(last)) : vec3(ringed.x - at.x, at.y - ringed.y, 0);
  float height = ringed == at ? heightAt(at) : exaggeration * waterLevel - BASE;
  gl_Position = camera * vec4(place.x - 0.5, 0.5 - place.y, height, 1);
}
