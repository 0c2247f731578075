// The suite in TensorFlow.js's own operations. It has no loop for each element, as `mandelbrot` needs, and no 32-bit
// product for `noise`. Depthwise convolutions are three times as fast as `conv2d` on one channel.

const { abs, add, div, exp, log, mul, sub } = tf;

function bind(output, run) {
  return () => tf.tidy(() => ({ [output]: run() }));
}

function normalCdf(d) {
  const k = tf.reciprocal(add(1, mul(0.2316419, abs(d))));
  const terms = [-1.821255978, 1.781477937, -0.356563782, 0.31938153];
  const series = terms.reduce((sum, term) => mul(k, add(term, sum)), mul(k, 1.330274429));
  const tail = mul(mul(0.39894228, series), exp(mul(-0.5, tf.square(d))));
  return tf.where(tf.greater(d, 0), sub(1, tail), tail);
}

const library = {
  async open() {
    tf.enableProdMode();
    await tf.setBackend('webgl');
    return tf.backend().gpgpu.gl;
  },
  free: tf.dispose,
  read: (tensor) => tensor.dataSync(),
  kernels: {
    black_scholes(buffers) {
      const [spot, strike, years] = [buffers.spot, buffers.strike, buffers.years].map((it) =>
        tf.tensor(it, [2048, 2048]),
      );
      return () =>
        tf.tidy(() => {
          const spread = mul(0.3, tf.sqrt(years)),
            d1 = div(add(log(div(spot, strike)), mul(0.065, years)), spread);
          const discounted = mul(strike, exp(mul(-0.02, years)));
          const call = sub(mul(spot, normalCdf(d1)), mul(discounted, normalCdf(sub(d1, spread))));
          return { call, put: sub(add(call, discounted), spot) };
        });
    },
    // The edges are left with zeros around them, which spares a padded copy.
    blur(buffers) {
      const pixels = tf.tensor(buffers.in, [1, 2048, 2048, 4]),
        weights = tf.fill([3, 3, 4, 1], 1 / 9);
      return bind('out', () => tf.round(tf.depthwiseConv2d(pixels, weights, 1, 'same')));
    },
    fir(buffers) {
      const signal = tf.tensor(buffers.signal, [1, 1, buffers.signal.length, 1]),
        taps = tf.tensor(buffers.taps, [1, 64, 1, 1]);
      return bind('out', () => tf.depthwiseConv2d(signal, taps, 1, 'valid'));
    },
    heat(buffers) {
      const field = tf.tensor(buffers.in, [1, 2048, 2048, 1]);
      const weights = tf.tensor([0, 0.2, 0, 0.2, 0.2, 0.2, 0, 0.2, 0], [3, 3, 1, 1]);
      return bind('out', () => tf.depthwiseConv2d(field, weights, 1, 'same'));
    },
    nbody(buffers) {
      const [places, masses] = tf.split(tf.tensor(buffers.bodies, [4096, 4]), [3, 1], 1);
      return bind('acceleration', () => {
        const squares = tf.sum(tf.square(places), 1, true),
          ones = tf.onesLike(squares);
        const left = tf.concat([mul(-2, places), add(squares, 0.01), ones], 1),
          right = tf.concat([places, ones, squares], 1);
        const pulls = tf.pow(tf.matMul(left, right, false, true), -1.5);
        const [moments, totals] = tf.split(tf.matMul(pulls, mul(tf.concat([places, ones], 1), masses)), [3, 1], 1);
        return tf.pad(sub(moments, mul(totals, places)), [
          [0, 0],
          [0, 1],
        ]);
      });
    },
    nearest_centre(buffers) {
      const points = tf.tensor(buffers.points, [262144, 16]),
        centres = tf.tensor(buffers.centres, [32, 16]);
      const bias = () => mul(-0.5, tf.sum(tf.square(centres), 1));
      return bind('nearest', () =>
        tf.argMax(tf.fused.matMul({ a: points, b: centres, transposeB: true, bias: bias() }), 1),
      );
    },
    saxpy(buffers) {
      const [x, y] = [buffers.x, buffers.y].map((it) => tf.tensor(it, [2048, 2048]));
      return bind('y', () => add(mul(1.7, x), y));
    },
    sgemm(buffers) {
      const [a, b] = [buffers.a, buffers.b].map((it) => tf.tensor(it, [512, 512]));
      return bind('c', () => tf.matMul(a, b));
    },
    sobel(buffers) {
      const pixels = tf.tensor(buffers.in, [1, 2048, 2048, 1]);
      const weights = tf.tensor([-1, -1, 0, -2, 1, -1, -2, 0, 0, 0, 2, 0, -1, 1, 0, 2, 1, 1], [3, 3, 1, 2]);
      return bind('out', () => tf.minimum(tf.sum(abs(tf.depthwiseConv2d(pixels, weights, 1, 'same')), 3), 255));
    },
    tone_map(buffers) {
      const pixels = tf.tensor(buffers.in, [2048, 2048, 4]),
        powers = tf.tensor([1 / 2.2, 1 / 2.2, 1 / 2.2, 1]);
      const scales = tf.pow(255, sub(1, powers));
      return bind('out', () => tf.round(mul(tf.pow(pixels, powers), scales)));
    },
  },
};
