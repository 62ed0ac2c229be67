//! The hosts that `NO_PROXY` lists. It has no standard, so this takes the forms that curl, Go and Python agree on or add.

use std::net::IpAddr;

use ipnet::IpNet;
use url::{Host, Url};

use crate::guard::port_of;

#[derive(Default)]
pub(super) struct Bypass(Vec<(Hosts, Option<u16>)>);

enum Hosts {
    All,
    Range(IpNet),
    /// A name and its subdomains.
    Under(String),
}

impl Bypass {
    /// Skips entries that it cannot read, as the other programs that share the variable do.
    pub(super) fn parse(list: &str) -> Self {
        let entry = |text: &str| {
            let with_port = || {
                let (host, port) = text.rsplit_once(':')?;
                Some((hosts(host)?, Some(port.parse().ok()?)))
            };
            hosts(text).map(|hosts| (hosts, None)).or_else(with_port)
        };
        Self(list.split([',', ' ']).filter_map(entry).collect())
    }

    pub(super) fn covers(&self, url: &Url) -> bool {
        let mut on_port = self.0.iter().filter(|(_, port)| port.is_none_or(|port| port == port_of(url)));
        on_port.any(|(hosts, _)| match (hosts, url.host()) {
            (Hosts::All, _) => true,
            (Hosts::Range(range), Some(Host::Ipv4(address))) => range.contains(&IpAddr::V4(address)),
            (Hosts::Range(range), Some(Host::Ipv6(address))) => range.contains(&IpAddr::V6(address)),
            (Hosts::Under(domain), Some(Host::Domain(name))) => {
                let prefix = name.trim_end_matches('.').strip_suffix(domain);
                prefix.is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('.'))
            }
            _ => false,
        })
    }
}

fn hosts(text: &str) -> Option<Hosts> {
    if text == "*" {
        return Some(Hosts::All);
    }
    if let Ok(range) = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)) {
        return Some(Hosts::Range(range));
    }
    Some(match Host::parse(text.trim_start_matches('*').trim_matches('.')).ok()? {
        Host::Domain(name) => Hosts::Under(name),
        Host::Ipv4(address) => Hosts::Range(IpAddr::V4(address).into()),
        Host::Ipv6(address) => Hosts::Range(IpAddr::V6(address).into()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn which_urls_a_list_covers() {
        for (list, url, covered) in [
            ("", "http://a.test/", false),
            ("*", "http://10.0.0.1/", true),
            ("b.test, A.Test.", "https://docs.a.test/", true),
            ("b.test .a.test", "https://a.test./", true),
            ("*.a.test", "https://docs.a.test/", true),
            ("a.test", "https://nota.test/", false),
            ("www.a.test", "https://a.test/", false),
            ("bücher.test", "https://xn--bcher-kva.test/", true),
            ("a.test:443", "https://a.test/", true),
            ("a.test:443", "http://a.test/", false),
            ("<local>,10.0.0.0/8", "http://10.2.3.4:81/", true),
            ("10.0.0.1:81", "http://10.0.0.1:81/", true),
            ("::1", "http://[::1]:81/", true),
            ("[::1]:81", "http://[::1]:82/", false),
        ] {
            assert_eq!(Bypass::parse(list).covers(&url.parse().unwrap()), covered, "{list} {url}");
        }
    }
}
