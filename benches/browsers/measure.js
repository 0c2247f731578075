// Runs in the page, after a script that defines `library`. Each of its kernels uploads the inputs and returns a
// function that launches, which gives the outputs by name and leaves them on the device.

const RUNS = 3;

async function measure(kernel, files) {
  if (!library.kernels[kernel]) return '-';
  const buffers = { before: {}, after: {} };
  for (const file of files) {
    const [name, moment] = file.split('.');
    buffers[moment][name] = new Float32Array(await (await fetch(file)).arrayBuffer());
  }
  const gl = await library.open();
  const renderer = gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL);
  if (!renderer.includes('SwiftShader')) throw new Error(`the renderer is ${renderer}`);

  const launch = library.kernels[kernel](buffers.before);
  for (const [name, output] of Object.entries(launch())) {
    check(`${kernel}: ${name}`, library.read(output), buffers.after[name], buffers.before[name]);
  }
  let best = Infinity;
  for (let run = 0; run < RUNS; run++) {
    const start = performance.now();
    const outputs = launch();
    wait(gl);
    best = Math.min(best, performance.now() - start);
    library.free(outputs);
  }
  return best;
}

// Chromium's `finish` does not wait for the GPU, but reading one pixel of the canvas does.
function wait(gl) {
  const bound = gl.getParameter(gl.FRAMEBUFFER_BINDING);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  gl.bindFramebuffer(gl.FRAMEBUFFER, bound);
}

// These libraries promise no accuracy. So a value may be off by a thousandth of the largest, and one value in a
// hundred by more, as when a tie or a rounding falls the other way. Elements that the kernel leaves alone do not count.
function check(name, actual, expected, before) {
  const isWritten = (index) => expected[index] !== before[index];
  const largest = expected.reduce((most, value, i) => (isWritten(i) ? Math.max(most, Math.abs(value)) : most), 0);
  const wrong = expected.filter((value, i) => isWritten(i) && !(Math.abs(actual[i] - value) <= largest / 1000));
  if (wrong.length > expected.length / 100) throw new Error(`${name} has ${wrong.length} wrong values`);
}
