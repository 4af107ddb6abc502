/** The editor runs this in plain Node, some time after the extension is uninstalled. */
import { dirname } from 'node:path';
import { stateFolder } from '../host/scope';
import { uninstall } from '../server/install';

uninstall(stateFolder(process.env), dirname(__dirname));
