// Prints, as JSON, what Khronos's validator has to say about one file.
const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

validateBytes(new Uint8Array(readFileSync(process.argv[2]))).then((report) => {
  console.log(JSON.stringify(report.issues.messages));
});
