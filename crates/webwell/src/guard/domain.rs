//! Hosts and domain-list entries in one normal form, so that they can be compared.

use std::net::IpAddr;
use std::str::FromStr;

use url::{Host, Url};

/// ASCII, lower case, with no trailing dot and no leading `www.`. For matching only: never resolved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Domain(String);

impl Domain {
    pub(crate) fn of(url: &Url) -> Self {
        url.host().map_or_else(|| Self(String::new()), |host| Self::normalise(&host))
    }

    fn normalise(host: &Host<impl AsRef<str>>) -> Self {
        Self(match host {
            Host::Ipv4(address) => address.to_string(),
            Host::Ipv6(address) => IpAddr::V6(*address).to_canonical().to_string(),
            Host::Domain(name) => {
                let name = name.as_ref().trim_end_matches('.');
                // Without its `www.`, an entry such as `www.com` would cover a whole top-level domain.
                name.strip_prefix("www.").filter(|rest| rest.contains('.')).unwrap_or(name).to_owned()
            }
        })
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether `host` is this domain or lies under it, by whole labels.
    pub(crate) fn covers(&self, host: &Self) -> bool {
        host.0.strip_suffix(&self.0).is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('.'))
    }
}

impl FromStr for Domain {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_label = |label: &str| {
            !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
        };
        let well_formed = |host: &Host| match host {
            Host::Domain(name) => name.strip_suffix('.').unwrap_or(name).split('.').all(is_label),
            Host::Ipv4(_) | Host::Ipv6(_) => true,
        };
        Host::parse(text).ok().filter(well_formed).map(|host| Self::normalise(&host)).ok_or_else(|| {
            format!("{text:?} is not a domain; write it as example.com, which covers its subdomains, with no scheme, port, path or wildcard")
        })
    }
}
