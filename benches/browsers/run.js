// Prints each library's best time for a kernel in ms, or `-` if it has no such kernel.
// usage: node run.js KERNEL FOLDER, where FOLDER has NAME.before and NAME.after for each buffer, as floats.

const { readdirSync } = require('node:fs');
const { pathToFileURL } = require('node:url');
const { chromium } = require('playwright-core');

const LIBRARIES = {
  'gpu.js': ['gpu.js/dist/gpu-browser.min.js', './gpu.js'],
  tensorflow: [
    '@tensorflow/tfjs-core/dist/tf-core.min.js',
    '@tensorflow/tfjs-backend-webgl/dist/tf-backend-webgl.min.js',
    './tensorflow.js',
  ],
};

async function main(kernel, folder) {
  const args = [
    '--use-angle=swiftshader',
    '--enable-unsafe-swiftshader',
    '--disable-gpu-watchdog',
    '--allow-file-access-from-files',
  ];
  const browser = await chromium.launch({ executablePath: process.env.FRAGCL_BENCH_CHROMIUM, args });
  try {
    for (const scripts of Object.values(LIBRARIES)) {
      const page = await browser.newPage();
      await page.goto(pathToFileURL(`${folder}/`).href);
      for (const script of [...scripts, './measure.js']) await page.addScriptTag({ path: require.resolve(script) });
      console.log(await page.evaluate(([kernel, names]) => measure(kernel, names), [kernel, readdirSync(folder)]));
      await page.close();
    }
  } finally {
    await browser.close();
  }
}

main(...process.argv.slice(2));
