//! Carries one fetch's cookies between the hop loop's jar and the browser.

use cookie_store::{CookieDomain, CookieStore, RawCookie};
use serde_json::{Value, json};
use url::Url;

use super::devtools::text;

pub(super) fn for_browser(jar: &CookieStore) -> Vec<Value> {
    let describe = |cookie: &cookie_store::Cookie| {
        let (secure, host) = (cookie.secure().unwrap_or_default(), cookie.domain.as_cow()?);
        let mut described = json!({
            "url": format!("{}://{host}/", if secure { "https" } else { "http" }),
            "name": cookie.name(),
            "value": cookie.value(),
            "path": String::from(&cookie.path),
            "secure": secure,
            "httpOnly": cookie.http_only().unwrap_or_default(),
        });
        if matches!(cookie.domain, CookieDomain::Suffix(_)) {
            described["domain"] = format!(".{host}").into();
        }
        if let Some(same_site) = cookie.same_site() {
            described["sameSite"] = same_site.to_string().into();
        }
        Some(described)
    };
    jar.iter_unexpired().filter_map(describe).collect()
}

pub(super) fn from_browser(cookies: &Value) -> CookieStore {
    let mut jar = CookieStore::default();
    for described in cookies.as_array().into_iter().flatten() {
        let field = |name: &str| text(&described[name]).to_owned();
        let mut cookie = RawCookie::new(field("name"), field("value"));
        cookie.set_path(field("path"));
        cookie.set_secure(described["secure"].as_bool());
        cookie.set_http_only(described["httpOnly"].as_bool());
        let domain = field("domain");
        if let Some(suffix) = domain.strip_prefix('.') {
            cookie.set_domain(suffix.to_owned());
        }
        if let Ok(url) = Url::parse(&format!("https://{}/", domain.trim_start_matches('.'))) {
            let _ = jar.insert_raw(&cookie, &url);
        }
    }
    jar
}
