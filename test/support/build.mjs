/** Tests run the bundles that are shipped, so each run starts by building them. */
export { build as setup } from '../../scripts/package.mjs';
