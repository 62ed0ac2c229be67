//! A private certificate authority for loopback TLS servers.

use std::path::PathBuf;
use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::crypto::aws_lc_rs::default_provider;
use rustls::server::WebPkiClientVerifier;
use rustls::server::danger::ClientCertVerifier;
use rustls::{RootCertStore, ServerConfig};
use tempfile::TempDir;

pub(crate) struct Authority {
    issuer: CertifiedIssuer<'static, KeyPair>,
    folder: TempDir,
}

impl Authority {
    pub(crate) fn new() -> Self {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.distinguished_name.push(DnType::CommonName, "Test root");
        let issuer = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
        Self { issuer, folder: TempDir::new().unwrap() }
    }

    pub(crate) fn ca_file(&self) -> PathBuf {
        self.write("ca.pem", &self.issuer.pem())
    }

    pub(crate) fn roots(&self) -> RootCertStore {
        let mut roots = RootCertStore::empty();
        roots.add(self.issuer.der().clone()).unwrap();
        roots
    }

    pub(crate) fn client_identity(&self) -> PathBuf {
        let key = KeyPair::generate().unwrap();
        let certificate = CertificateParams::default().signed_by(&key, &self.issuer).unwrap();
        self.write("client.pem", &(certificate.pem() + &key.serialize_pem()))
    }

    pub(crate) fn server(&self, host: &str) -> ServerConfig {
        self.config(CertificateParams::new([host.to_owned()]).unwrap(), WebPkiClientVerifier::no_client_auth())
    }

    pub(crate) fn expired_server(&self, host: &str) -> ServerConfig {
        let mut params = CertificateParams::new([host.to_owned()]).unwrap();
        params.not_after = rcgen::date_time_ymd(2001, 1, 1);
        self.config(params, WebPkiClientVerifier::no_client_auth())
    }

    /// A server that asks for a client certificate, and may insist on it.
    pub(crate) fn mutual_server(&self, host: &str, insist: bool) -> ServerConfig {
        let verifier = WebPkiClientVerifier::builder_with_provider(self.roots().into(), default_provider().into());
        let verifier = if insist { verifier } else { verifier.allow_unauthenticated() };
        self.config(CertificateParams::new([host.to_owned()]).unwrap(), verifier.build().unwrap())
    }

    fn config(&self, params: CertificateParams, clients: Arc<dyn ClientCertVerifier>) -> ServerConfig {
        let key = KeyPair::generate().unwrap();
        let certificate = { params }.signed_by(&key, &self.issuer).unwrap();
        let builder = ServerConfig::builder_with_provider(default_provider().into());
        let builder = builder.with_safe_default_protocol_versions().unwrap().with_client_cert_verifier(clients);
        builder.with_single_cert(vec![certificate.into()], key.into()).unwrap()
    }

    fn write(&self, name: &str, pem: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        std::fs::write(&path, pem).unwrap();
        path
    }
}
