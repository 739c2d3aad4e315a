import tls from 'node:tls';

/** Electron's Node has these. The oldest supported Node, whose types are used here, does not. */
interface CertificateStores {
  getCACertificates(store: 'default' | 'system'): string[];
  setDefaultCACertificates(certificates: string[]): void;
}

/** A company's proxy signs with an authority of its own, and the package's fuses turn off NODE_EXTRA_CA_CERTS. */
export function trustSystemCertificates(): void {
  const stores = tls as unknown as CertificateStores;
  stores.setDefaultCACertificates([...stores.getCACertificates('default'), ...stores.getCACertificates('system')]);
}
