// A block of lit terrain, in WebGL2.

import { glMatrix, mat4 } from "gl-matrix";

import fragmentShader from "./relief.frag?raw";
import vertexShader from "./relief.vert?raw";

/** Heights are in widths of the square, from its lowest point. */
export interface Land {
  side: number;
  /** North row first. */
  heights: Float32Array;
  top: number;
  /** Where the field is 0. */
  zero: number;
  /** A square picture, in bands from the north. */
  colours: ImageBitmap[] | undefined;
}

/** Angles are in degrees, anticlockwise from the east and up from the ground. */
export interface Camera {
  azimuth: number;
  elevation: number;
  distance: number;
}

const FIELD_OF_VIEW = 30;

export class Relief {
  readonly #gl: WebGL2RenderingContext;
  readonly #program: WebGLProgram;
  readonly #indices = new Map<number, WebGLBuffer>();
  #land: Land | undefined;

  constructor(canvas: HTMLCanvasElement) {
    const gl = canvas.getContext("webgl2");
    if (!gl) throw new Error("The terrain view needs WebGL2, which this browser does not offer.");
    this.#gl = gl;
    this.#program = link(gl);
    gl.useProgram(this.#program);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.CULL_FACE);
    for (const [unit, name] of ["heights", "colours"].entries()) {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      gl.uniform1i(this.#uniform(name), unit);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, unit ? gl.LINEAR_MIPMAP_LINEAR : gl.NEAREST);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, unit ? gl.LINEAR : gl.NEAREST);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    }
  }

  /** Takes the land's pictures over, and closes them. */
  load(land: Land): void {
    const [gl, { side, heights, colours = [] }] = [this.#gl, land];
    this.#land = land;
    gl.activeTexture(gl.TEXTURE0);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32F, side, side, 0, gl.RED, gl.FLOAT, heights);

    const width = colours[0]?.width ?? 1;
    gl.activeTexture(gl.TEXTURE1);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, width, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    let top = 0;
    for (const band of colours) {
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, top, gl.RGBA, gl.UNSIGNED_BYTE, band);
      top += band.height;
      band.close();
    }
    gl.generateMipmap(gl.TEXTURE_2D);

    const known = this.#indices.get(side);
    const buffer = known ?? gl.createBuffer();
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffer);
    if (!known) gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, triangles(side + 2), gl.STATIC_DRAW);
    this.#indices.set(side, buffer);
  }

  draw(camera: Camera, exaggeration: number, water: boolean): void {
    const [gl, land] = [this.#gl, this.#land];
    if (!land) return;
    const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    const level = water ? Math.max(land.zero, 0) : 0;
    const aim = exaggeration * (level + Math.max(land.top - level, 0) / 4) - 0.07;
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix4fv(this.#uniform("camera"), false, projection(camera, aim, width / height));
    gl.uniform1f(this.#uniform("exaggeration"), exaggeration);
    gl.uniform1f(this.#uniform("waterLevel"), level);
    gl.uniform1i(this.#uniform("isColoured"), Number(land.colours !== undefined));
    gl.drawElements(gl.TRIANGLES, 6 * (land.side + 1) ** 2, gl.UNSIGNED_INT, 0);
  }

  #uniform(name: string): WebGLUniformLocation | null {
    return this.#gl.getUniformLocation(this.#program, name);
  }
}

function link(gl: WebGL2RenderingContext): WebGLProgram {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, vertexShader],
    [gl.FRAGMENT_SHADER, fragmentShader],
  ] as const) {
    const shader = gl.createShader(type);
    if (!shader) continue;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  throw new Error(`The terrain's shaders were refused: ${gl.getProgramInfoLog(program) ?? ""}`);
}

/** Two anticlockwise triangles for each square of a lattice. */
function triangles(side: number): Uint32Array {
  const indices = new Uint32Array(6 * (side - 1) ** 2);
  for (let square = 0; square < (side - 1) ** 2; square++) {
    const corner = square + Math.floor(square / (side - 1));
    indices.set(
      [corner, corner + side, corner + 1, corner + 1, corner + side, corner + side + 1],
      6 * square,
    );
  }
  return indices;
}

function projection({ azimuth, elevation, distance }: Camera, aim: number, aspect: number): Float32Array {
  const [around, up] = [glMatrix.toRadian(azimuth), glMatrix.toRadian(elevation)];
  // Farther off on a narrow screen, so that the block still fits across it.
  const away = distance * Math.max(1, 1.35 / aspect);
  const level = away * Math.cos(up);
  const eye = [level * Math.cos(around), level * Math.sin(around), aim + away * Math.sin(up)] as const;
  const matrix = new Float32Array(16);
  mat4.perspective(matrix, glMatrix.toRadian(FIELD_OF_VIEW), aspect, away / 50, away + 4);
  mat4.multiply(matrix, matrix, mat4.lookAt(mat4.create(), eye, [0, 0, aim], [0, 0, 1]));
  return matrix;
}
