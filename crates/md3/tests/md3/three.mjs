// Plays clips of a .glb together in three.js, and prints each mesh's vertices in the world at each time.
// Usage: node three.mjs FILE CLIP,CLIP... SECONDS...      Run it where node_modules holds `three`.
import { readFileSync } from "node:fs";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [file, clips, ...times] = process.argv.slice(2);
const bytes = new Uint8Array(readFileSync(file));
// Node cannot decode images, and they move no vertex.
const withoutImages = () => ({ name: "without_images", loadTexture: async () => new THREE.Texture() });
const gltf = await new GLTFLoader().register(withoutImages).parseAsync(bytes.buffer, "");

const mixer = new THREE.AnimationMixer(gltf.scene);
for (const name of clips.split(",")) {
  mixer.clipAction(THREE.AnimationClip.findByName(gltf.animations, name)).play();
}
const moments = times.map((seconds) => {
  mixer.setTime(Number(seconds));
  gltf.scene.updateMatrixWorld(true);
  const pieces = {};
  gltf.scene.traverse((mesh) => {
    if (!mesh.isMesh) return;
    // A mesh of several primitives becomes a group.
    const vertices = (pieces[mesh.userData.name ?? mesh.parent.userData.name] ??= []);
    for (let index = 0; index < mesh.geometry.attributes.position.count; index++) {
      vertices.push(mesh.localToWorld(mesh.getVertexPosition(index, new THREE.Vector3())).toArray());
    }
  });
  return pieces;
});
console.log(JSON.stringify({ revision: THREE.REVISION, moments }));
