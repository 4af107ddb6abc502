/** Containers, clusters and clouds. */
import type { Programs } from '../program';
import { CONTAINERS } from './docker';
import { INFRASTRUCTURE } from './infrastructure';
import { KUBERNETES } from './kubernetes';
import { PLATFORMS } from './platforms';
import { PROVIDERS } from './providers';

export const CLOUD: Programs[] = [CONTAINERS, KUBERNETES, INFRASTRUCTURE, PROVIDERS, PLATFORMS];
