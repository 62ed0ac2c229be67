//! The TLS set-up. The operator's files are checked at start-up; the system's roots are loaded on first use.

use std::cell::Cell;
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustls::client::ResolvesClientCert;
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use rustls::sign::CertifiedKey;
use rustls::{ClientConfig, RootCertStore, SignatureScheme};
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

use super::connector::Stream;
use crate::Error;
use crate::options::{Options, invalid};

tokio::task_local! {
    static WANTS_IDENTITY: Cell<bool>;
}

pub(super) struct Tls {
    extra_roots: RootCertStore,
    identity: Arc<Identity>,
    config: OnceLock<Arc<ClientConfig>>,
}

impl Tls {
    pub(super) fn new(options: &Options, own: Option<ClientConfig>) -> Result<Self, Error> {
        if own.is_some() && (options.ca_file.is_some() || options.client_identity.is_some()) {
            return Err(invalid("ca_file", "neither it nor `client_identity` can be combined with `HttpConfig::tls`"));
        }
        let extra_roots = read_file("ca_file", options.ca_file.as_deref(), roots)?;
        Ok(Self {
            extra_roots: extra_roots.unwrap_or_else(RootCertStore::empty),
            identity: Arc::new(Identity(read_file("client_identity", options.client_identity.as_deref(), identity)?)),
            config: own.map(with_protocols).map(OnceLock::from).unwrap_or_default(),
        })
    }

    /// Shakes hands, and tells whether the server asked for a client certificate.
    pub(super) async fn connect(&self, host: &str, stream: Stream) -> io::Result<(TlsStream<Stream>, bool)> {
        let name = ServerName::try_from(host.trim_matches(['[', ']']).to_owned()).map_err(io::Error::other)?;
        let connector = TlsConnector::from(self.config.get_or_init(|| self.build()).clone());
        let handshake = async { Ok((connector.connect(name, stream).await?, WANTS_IDENTITY.with(Cell::get))) };
        WANTS_IDENTITY.scope(Cell::new(false), handshake).await
    }

    fn build(&self) -> Arc<ClientConfig> {
        let mut roots = self.extra_roots.clone();
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        let config = ClientConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
            .with_safe_default_protocol_versions()
            .expect("the provider supports the default protocol versions")
            .with_root_certificates(roots)
            .with_client_cert_resolver(self.identity.clone());
        with_protocols(config)
    }
}

fn with_protocols(mut config: ClientConfig) -> Arc<ClientConfig> {
    if config.alpn_protocols.is_empty() {
        config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    }
    Arc::new(config)
}

/// The client certificate, and a witness that one was asked for: many servers only refuse later, with a plain 400.
#[derive(Debug)]
struct Identity(Option<Arc<CertifiedKey>>);

impl ResolvesClientCert for Identity {
    fn resolve(&self, _: &[&[u8]], _: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        let _ = WANTS_IDENTITY.try_with(|wanted| wanted.set(true));
        self.0.clone()
    }

    fn has_certs(&self) -> bool {
        true
    }
}

fn read_file<T>(option: &str, path: Option<&Path>, parse: fn(&[u8]) -> Result<T, String>) -> Result<Option<T>, Error> {
    let Some(path) = path else { return Ok(None) };
    std::fs::read_to_string(path)
        .map_err(|cause| format!("cannot be read as PEM text: {cause}"))
        .and_then(|pem| parse(pem.trim_start_matches('\u{feff}').as_bytes()))
        .map(Some)
        .map_err(|cause| invalid(option, format!("{} {cause}", path.display())))
}

fn certificates(pem: &[u8]) -> Result<Vec<CertificateDer<'static>>, String> {
    let certificates: Vec<_> =
        CertificateDer::pem_slice_iter(pem).collect::<Result<_, _>>().map_err(|_| "is not valid PEM")?;
    if certificates.is_empty() { Err("holds no PEM certificate".into()) } else { Ok(certificates) }
}

fn roots(pem: &[u8]) -> Result<RootCertStore, String> {
    let mut roots = RootCertStore::empty();
    for certificate in certificates(pem)? {
        roots.add(certificate).map_err(|cause| format!("holds a certificate that cannot be used: {cause}"))?;
    }
    Ok(roots)
}

fn identity(pem: &[u8]) -> Result<Arc<CertifiedKey>, String> {
    let key = PrivateKeyDer::from_pem_slice(pem).map_err(|_| "holds no unencrypted PEM private key")?;
    CertifiedKey::from_der(certificates(pem)?, key, &aws_lc_rs::default_provider())
        .map(Arc::new)
        .map_err(|cause| format!("holds a certificate and key that cannot be used together: {cause}"))
}
