// The suite in GPU.js, with textures between kernels and constant loop bounds. It has no 32-bit product for `noise`.

const gpu = new GPU({ mode: 'webgl2' });
const settings = (output) => ({ output, pipeline: true, tactic: 'precision' });
const kernel = (output, body) => gpu.createKernel(body, settings(output));

function upload(values, ...size) {
  const copy = kernel(size, function (a) {
    return a[this.thread.y][this.thread.x];
  });
  return copy(GPU.input(values, [size[0], size[1] ?? 1]));
}

function uploadFours(values, ...size) {
  const copy = kernel(size, function (a) {
    const x = 4 * this.thread.x,
      y = this.thread.y;
    return [a[y][x], a[y][x + 1], a[y][x + 2], a[y][x + 3]];
  });
  return copy(GPU.input(values, [4 * size[0], size[1] ?? 1]));
}

function bind(output, run, ...textures) {
  return () => ({ [output]: run(...textures) });
}

const library = {
  open: () => upload(new Float32Array(1), 1).context,
  free() {},
  read(texture) {
    const texels = texture.renderRawOutput();
    return texture.type === 'ArrayTexture(4)' ? texels : texels.filter((_, index) => index % 4 === 0);
  },
  kernels: {
    black_scholes({ spot, strike, years }) {
      gpu.addFunction(function normalCdf(d) {
        const k = 1 / (1 + 0.2316419 * Math.abs(d));
        const series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
        const tail = 0.39894228 * Math.exp(-0.5 * d * d) * series;
        return d > 0 ? 1 - tail : tail;
      });
      const run = gpu.createKernelMap(
        {
          call: function keep(value) {
            return value;
          },
        },
        function (spots, strikes, terms) {
          const spot = spots[this.thread.x],
            strike = strikes[this.thread.x],
            years = terms[this.thread.x];
          const spread = 0.3 * Math.sqrt(years),
            d1 = (Math.log(spot / strike) + 0.065 * years) / spread;
          const discounted = strike * Math.exp(-0.02 * years);
          return keep(spot * normalCdf(d1) - discounted * normalCdf(d1 - spread)) + discounted - spot;
        },
        settings([spot.length]),
      );
      const inputs = [spot, strike, years].map((values) => upload(values, values.length));
      return () => {
        const { call, result } = run(...inputs);
        return { call, put: result };
      };
    },
    blur: (buffers) =>
      bind(
        'out',
        kernel([2048, 2048], function (pixels) {
          let r = 0,
            g = 0,
            b = 0,
            a = 0;
          for (let dy = -1; dy < 2; dy++) {
            for (let dx = -1; dx < 2; dx++) {
              const x = this.thread.x + dx,
                y = this.thread.y + dy;
              const column = Math.min(Math.max(x, 0), 2047),
                row = Math.min(Math.max(y, 0), 2047);
              const p = pixels[row][column];
              r += p[0];
              g += p[1];
              b += p[2];
              a += p[3];
            }
          }
          return [Math.round(r / 9), Math.round(g / 9), Math.round(b / 9), Math.round(a / 9)];
        }),
        uploadFours(buffers.in, 2048, 2048),
      ),
    fir: ({ taps, signal, out }) =>
      bind(
        'out',
        kernel([out.length], function (taps, signal) {
          let sum = 0;
          for (let t = 0; t < 64; t++) sum += taps[t] * signal[this.thread.x + t];
          return sum;
        }),
        upload(taps, 64),
        upload(signal, signal.length),
      ),
    heat: (buffers) =>
      bind(
        'out',
        kernel([2048, 2048], function (a) {
          const x = this.thread.x,
            y = this.thread.y,
            here = a[y][x];
          return here + 0.2 * (a[y][x - 1] + a[y][x + 1] + a[y - 1][x] + a[y + 1][x] - 4 * here);
        }),
        upload(buffers.in, 2048, 2048),
      ),
    mandelbrot: () =>
      bind(
        'out',
        kernel([1024, 1024], function () {
          const cr = this.thread.x * 0.0029296875 - 2,
            ci = this.thread.y * 0.0029296875 - 1.5;
          let zr = 0,
            zi = 0,
            n = 0;
          for (let step = 0; step < 256; step++) {
            if (zr * zr + zi * zi > 4) break;
            const next = zr * zr - zi * zi + cr;
            zi = 2 * zr * zi + ci;
            zr = next;
            n++;
          }
          return n;
        }),
      ),
    nbody: ({ bodies }) =>
      bind(
        'acceleration',
        kernel([4096], function (bodies) {
          const here = bodies[this.thread.x];
          let x = 0,
            y = 0,
            z = 0;
          for (let j = 0; j < 4096; j++) {
            const body = bodies[j],
              dx = body[0] - here[0],
              dy = body[1] - here[1],
              dz = body[2] - here[2];
            const r = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz + 0.01),
              pull = body[3] * r * r * r;
            x += dx * pull;
            y += dy * pull;
            z += dz * pull;
          }
          return [x, y, z, 0];
        }).setLoopMaxIterations(4096),
        uploadFours(bodies, 4096),
      ),
    nearest_centre: ({ points, centres, nearest }) =>
      bind(
        'nearest',
        kernel([nearest.length], function (points, centres) {
          let least = 1e30,
            best = 0;
          for (let c = 0; c < 32; c++) {
            let sum = 0;
            for (let part = 0; part < 4; part++) {
              const p = points[4 * this.thread.x + part],
                q = centres[c][part];
              const x = p[0] - q[0],
                y = p[1] - q[1],
                z = p[2] - q[2],
                w = p[3] - q[3];
              sum += x * x + y * y + z * z + w * w;
            }
            if (sum < least) {
              least = sum;
              best = c;
            }
          }
          return best;
        }),
        uploadFours(points, 4 * nearest.length),
        uploadFours(centres, 4, 32),
      ),
    saxpy: ({ x, y }) =>
      bind(
        'y',
        kernel([x.length], function (x, y) {
          return 1.7 * x[this.thread.x] + y[this.thread.x];
        }),
        upload(x, x.length),
        upload(y, y.length),
      ),
    sgemm: ({ a, b }) =>
      bind(
        'c',
        kernel([512, 512], function (a, b) {
          let sum = 0;
          for (let k = 0; k < 512; k++) sum += a[this.thread.y][k] * b[k][this.thread.x];
          return sum;
        }),
        upload(a, 512, 512),
        upload(b, 512, 512),
      ),
    sobel: (buffers) =>
      bind(
        'out',
        kernel([2048, 2048], function (a) {
          const x = this.thread.x,
            y = this.thread.y;
          if (x === 0 || y === 0 || x === 2047 || y === 2047) return 0;
          const falling = a[y + 1][x + 1] - a[y - 1][x - 1],
            rising = a[y - 1][x + 1] - a[y + 1][x - 1];
          const gx = falling + rising + 2 * (a[y][x + 1] - a[y][x - 1]),
            gy = falling - rising + 2 * (a[y + 1][x] - a[y - 1][x]);
          return Math.min(Math.abs(gx) + Math.abs(gy), 255);
        }),
        upload(buffers.in, 2048, 2048),
      ),
    tone_map(buffers) {
      gpu.addFunction(function mapped(level) {
        return Math.round(255 * Math.pow(level / 255, 1 / 2.2));
      });
      return bind(
        'out',
        kernel([2048, 2048], function (pixels) {
          const p = pixels[this.thread.y][this.thread.x];
          return [mapped(p[0]), mapped(p[1]), mapped(p[2]), p[3]];
        }),
        uploadFours(buffers.in, 2048, 2048),
      );
    },
  },
};
