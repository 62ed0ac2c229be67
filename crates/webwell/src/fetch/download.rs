//! The hop loop. Every request, whether first, redirected, refreshed, retried or for robots.txt, passes one gate.

use std::time::Duration;

use cookie_store::CookieStore;
use http::header::{ACCEPT, CACHE_CONTROL, CONTENT_LENGTH, CONTENT_TYPE, COOKIE, LOCATION, SET_COOKIE};
use http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use tokio::time::Instant;
use url::{Origin, Url};
use webwell_extract::{Document, Kind, Mode};

use super::convert::{Converted, SNIFF_BYTES, Source};
use super::rendering::{self, Rendered};
use super::robots::{self, Robots};
use super::{raw_file_url, status};
use crate::client::Engine;
use crate::guard::{Domain, host_of, parse_url};
use crate::memory::{fingerprint, is_route};
use crate::options::Render;
use crate::page::{Failure, Head, Hop, Page};
use crate::render::{Browser, Downloaded};
use crate::transport::{Ending, Phase, Response, SendError};
use crate::{Error, ErrorCode};

const MAX_RETRIES: u32 = 2;
const FIRST_BACKOFF: Duration = Duration::from_millis(200);
/// Enough of an error page to recognise a bot wall, and how long it is worth waiting for.
const ERROR_BODY_BYTES: usize = 512 << 10;
const ERROR_BODY_WAIT: Duration = Duration::from_secs(2);

/// One fetch's state across its hops.
pub(super) struct Download<'a> {
    engine: &'a Engine,
    start: &'a Url,
    mode: Mode,
    deadline: Instant,
    head: Head,
    hops: Vec<Hop>,
    cookies: CookieStore,
    /// The origins asked so far, in order.
    origins: Vec<Origin>,
    retries: u32,
    /// The fragment of the URL in hand, which is never sent but may tell a script what to show.
    fragment: Option<String>,
    browser: Option<Browser>,
}

/// What one request led to.
enum Step {
    Document(Box<Document>, HeaderMap),
    Redirect(String),
    Failed { error: Error, retry: Option<Duration> },
}

impl<'a> Download<'a> {
    pub(super) fn new(engine: &'a Engine, start: &'a Url, mode: Mode, deadline: Instant) -> Self {
        let head = Head { url: start.to_string(), ..Head::default() };
        let (hops, origins) = (Vec::new(), Vec::new());
        Self {
            engine,
            start,
            mode,
            deadline,
            head,
            hops,
            cookies: CookieStore::default(),
            origins,
            retries: 0,
            fragment: None,
            browser: None,
        }
    }

    pub(super) fn failure(&self, error: Error) -> Failure {
        Failure { head: self.head.clone(), error }
    }

    pub(super) async fn run(&mut self) -> Result<Page, Error> {
        let mut url = self.start.clone();
        if let Some(raw) = raw_file_url(&url) {
            self.hops.push(Hop { url: std::mem::replace(&mut url, raw), address: None });
        }
        let mut redirects = 0;
        loop {
            self.fragment = url.fragment().map(str::to_owned).or(self.fragment.take());
            url.set_fragment(None);
            if self.engine.options.respect_robots {
                self.obey_robots(&url).await?;
            }
            match self.visit(&url).await? {
                Step::Document(document, headers) => return Ok(self.page(*document, &headers)),
                Step::Redirect(location) => {
                    url = self.follow(&url, &location, redirects)?;
                    redirects += 1;
                }
                Step::Failed { error, retry } => {
                    // A wait that would outlast the deadline only turns a clear error into a timeout.
                    let wait = retry.filter(|wait| *wait < self.deadline.saturating_duration_since(Instant::now()));
                    let Some(wait) = wait.filter(|_| self.retries < MAX_RETRIES) else { return Err(error) };
                    self.retries += 1;
                    Phase::Queue.enter();
                    tokio::time::sleep(wait).await;
                }
            }
        }
    }

    /// The gate: no request is made anywhere else.
    async fn send(&mut self, url: &Url, accept: &'static str) -> Result<Response, SendError> {
        self.engine.policy.decide(url)?;
        self.await_turn(url).await?;
        let headers = self.request_headers(url, accept);
        self.engine.pages.get(url, headers).await
    }

    async fn await_turn(&self, url: &Url) -> Result<(), Error> {
        let Some(rate) = self.engine.options.site_rate else { return Ok(()) };
        let lane = fingerprint(&[Domain::of(url).as_str()]) as u64;
        // A turn at the very deadline would only be wasted on a timeout.
        let patience = self.deadline.saturating_duration_since(Instant::now()) / 2;
        Phase::Queue.enter();
        let wait = self.engine.site_pacer.reserve(lane, rate, patience).await;
        tokio::time::sleep(wait.map_err(|wait| Error::rate_limited(host_of(url), wait))?).await;
        Ok(())
    }

    async fn visit(&mut self, url: &Url) -> Result<Step, Error> {
        let accept = match self.mode {
            Mode::Readable => "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8",
            _ => "text/html, application/xhtml+xml, */*;q=0.8",
        };
        let response = match self.send(url, accept).await {
            Ok(response) => response,
            Err(SendError { error, transient }) => {
                return Ok(Step::Failed { error, retry: transient.then(|| self.backoff()) });
            }
        };
        self.record(url, &response);
        status::reject_declared_wall(&response.headers)?;
        match header(&response.headers, LOCATION) {
            Some(location) if status::is_redirect(response.status) => Ok(Step::Redirect(location)),
            _ if response.status.is_success() => self.read(url, response).await,
            _ => self.explain_status(url, response).await,
        }
    }

    fn request_headers(&mut self, url: &Url, accept: &'static str) -> HeaderMap {
        let mut headers = HeaderMap::new();
        headers.insert(ACCEPT, HeaderValue::from_static(accept));

        let origin = url.origin();
        if self.origins.last() != Some(&origin) {
            self.origins.push(origin.clone());
        }
        headers.extend(self.operator_headers(&origin));

        let own = header(&headers, COOKIE);
        let set = self.cookies.get_request_values(url).map(|(name, value)| format!("{name}={value}"));
        let cookies = own.into_iter().chain(set).collect::<Vec<_>>().join("; ");
        if let Some(mut cookies) = HeaderValue::try_from(cookies).ok().filter(|cookies| !cookies.is_empty()) {
            cookies.set_sensitive(true);
            headers.insert(COOKIE, cookies);
        }
        headers
    }

    fn operator_headers(&self, origin: &Origin) -> HeaderMap {
        let has_left = self.origins.iter().filter(|visited| *visited == origin).count() > 1;
        self.engine.options.headers.0.get(origin).filter(|_| !has_left).cloned().unwrap_or_default()
    }

    fn record(&mut self, url: &Url, response: &Response) {
        let content_type = status::media_type(&header(&response.headers, CONTENT_TYPE).unwrap_or_default());
        self.head = Head { url: url.to_string(), status_code: response.status.as_u16(), content_type };
        self.hops.push(Hop { url: url.clone(), address: response.address });
        for cookie in response.headers.get_all(SET_COOKIE).iter().filter_map(|value| value.to_str().ok()) {
            // A browser ignores a cookie that it cannot accept.
            let _ = self.cookies.parse(cookie, url);
        }
    }

    fn follow(&self, from: &Url, location: &str, redirects: usize) -> Result<Url, Error> {
        let options = &self.engine.options;
        let target = from.join(location).map_or_else(|_| location.to_owned(), String::from);
        if !options.follow_redirects {
            let (status, target) = (self.head.status_code, status::excerpt(&target, 2000));
            let message =
                format!("{status} redirects to {target}, and following is off; fetch that URL if you want it");
            return Err(Error::new(ErrorCode::HttpStatus, message));
        }
        if redirects == options.max_redirects {
            let message = format!("still redirecting after {redirects} hops; the page may need a login or cookies");
            return Err(Error::new(ErrorCode::TooManyRedirects, message));
        }
        parse_url(&target).map_err(|error| Error::new(error.code(), format!("bad redirect: {}", error.message())))
    }

    async fn read(&mut self, url: &Url, mut response: Response) -> Result<Step, Error> {
        let converter = &self.engine.converter;
        let content_type = header(&response.headers, CONTENT_TYPE);
        Phase::Body.enter();
        if let (Ending::Broken(cause), []) = (response.body.read_up_to(SNIFF_BYTES).await, response.body.bytes()) {
            let error = Error::new(ErrorCode::HttpError, format!("the body could not be read: {cause}"));
            return Ok(Step::Failed { error, retry: Some(self.backoff()) });
        }
        let kind = converter.admit(content_type.as_deref(), response.body.bytes(), self.mode)?;
        let cap = converter.byte_cap(kind);
        let declared = header(&response.headers, CONTENT_LENGTH).and_then(|length| length.parse::<usize>().ok());
        let ending = match (kind, declared) {
            (Kind::Pdf, Some(length)) if length > cap => Ending::Capped,
            _ => response.body.read_up_to(cap).await,
        };
        let ending = match (ending, response.status) {
            (Ending::Complete, StatusCode::PARTIAL_CONTENT) => Ending::Broken("the server sent only a range".into()),
            (ending, _) => ending,
        };
        let source = Source { bytes: response.body.into_bytes(), url: url.clone(), content_type, kind, ending };
        let render = self.engine.options.render;
        let html = (render != Render::Off && kind == Kind::Html && source.ending == Ending::Complete)
            .then(|| source.bytes.clone());
        let first = converter.convert(source, self.mode).await;
        if let Some(body) = html.filter(|_| rendering::is_wanted(render, &first)) {
            if self.browser.is_none() {
                let started = Box::pin(Browser::start(self.engine)).await;
                self.browser = Some(started.map_err(|cause| rendering::not_started(&first, cause))?);
            }
            return Box::pin(self.render(url, response.headers, body)).await;
        }
        Ok(match first.map_err(rendering::suggest)? {
            Converted::Document(document) => Step::Document(document, response.headers),
            Converted::Refresh(target) => Step::Redirect(target.into()),
        })
    }

    async fn render(&mut self, url: &Url, headers: HeaderMap, body: Vec<u8>) -> Result<Step, Error> {
        let browser = self.browser.as_ref().expect("the browser has been started");
        let mut page = Downloaded {
            url: url.clone(),
            headers: headers.clone(),
            body,
            credentials: self.operator_headers(&url.origin()),
        };
        page.url.set_fragment(self.fragment.take().as_deref().filter(|fragment| is_route(fragment)));
        browser.show(page, &self.cookies).await?;
        let rendered = rendering::settle(self.engine, browser, self.mode, self.deadline).await?;
        self.hops.extend(browser.tally().sources);
        match rendered {
            Rendered::Document(document, shown) => {
                self.head.url = shown.into();
                Ok(Step::Document(document, headers))
            }
            Rendered::Redirect(target) => {
                self.cookies = browser.cookies().await?;
                Ok(Step::Redirect(target))
            }
        }
    }

    async fn explain_status(&self, url: &Url, mut response: Response) -> Result<Step, Error> {
        Phase::Body.enter();
        // The status is the answer; a body that is slow to come only costs the excerpt.
        let wait = ERROR_BODY_WAIT.min(self.deadline.saturating_duration_since(Instant::now()) / 2);
        let _ = tokio::time::timeout(wait, response.body.read_up_to(ERROR_BODY_BYTES)).await;
        let content_type = header(&response.headers, CONTENT_TYPE);
        let text = self.engine.converter.error_page(response.body.bytes(), url, content_type).await?;
        let retry_after = status::retry_after(&response.headers);
        Ok(Step::Failed {
            error: status::error(&response, retry_after, &text),
            retry: status::may_pass(response.status).then(|| retry_after.unwrap_or_else(|| self.backoff())),
        })
    }

    fn backoff(&self) -> Duration {
        FIRST_BACKOFF * 3u32.pow(self.retries)
    }

    fn page(&mut self, document: Document, headers: &HeaderMap) -> Page {
        let head = Head { content_type: document.content_type.clone(), ..self.head.clone() };
        let mut page = Page::new(head, document, std::mem::take(&mut self.hops));
        let directives = headers.get_all(CACHE_CONTROL).iter().filter_map(|value| value.to_str().ok());
        page.cacheable &=
            !directives.flat_map(|list| list.split(',')).any(|word| word.trim().eq_ignore_ascii_case("no-store"));
        // Text may be missing that the next try would get.
        page.cacheable &= self.browser.as_ref().is_none_or(|browser| browser.tally().failures == 0);
        page.is_markdown = match page.head.content_type.as_str() {
            "text/html" | "application/xhtml+xml" => self.mode != Mode::Raw,
            "application/pdf" | "text/markdown" | "text/x-markdown" => true,
            // Forges serve every file as plain text, so only its name tells.
            _ => page.hops.last().and_then(|hop| hop.url.path().rsplit_once('.')).is_some_and(|(_, extension)| {
                ["md", "markdown", "mdx", "txt"].iter().any(|known| extension.eq_ignore_ascii_case(known))
            }),
        };
        page
    }

    async fn obey_robots(&self, url: &Url) -> Result<(), Error> {
        let robots = match self.engine.robots.get(url) {
            Some(robots) => robots,
            // A chain of its own, so that its redirects and cookies do not touch the page's.
            None => {
                self.engine.robots.put(url, Download::new(self.engine, url, self.mode, self.deadline).robots().await?)
            }
        };
        if robots.allows(url) {
            return Ok(());
        }
        let message = format!("the robots.txt of {} does not allow this URL; use another source", host_of(url));
        Err(Error::new(ErrorCode::RobotsDisallowed, message))
    }

    /// Reads the start URL's robots.txt, by the status rules of RFC 9309.
    async fn robots(mut self) -> Result<Robots, Error> {
        let mut url = self.start.join("/robots.txt").expect("an http URL is a base");
        for _ in 0..=robots::MAX_REDIRECTS {
            let mut response = self.send(&url, "text/plain, */*;q=0.8").await.map_err(|failure| failure.error)?;
            let location = header(&response.headers, LOCATION).and_then(|location| url.join(&location).ok());
            match (response.status, location) {
                (status, Some(target)) if status::is_redirect(status) => url = parse_url(target.as_str())?,
                (status, _) if status.is_success() => {
                    Phase::Body.enter();
                    if let Ending::Broken(cause) = response.body.read_up_to(robots::MAX_BYTES).await {
                        return Err(robots::unreachable(self.start, &cause));
                    }
                    return Ok(Robots::parse(response.body.bytes(), &self.engine.options.user_agent.0));
                }
                (status, _) if status.is_server_error() || status::may_pass(status) => {
                    return Err(robots::unreachable(self.start, &status));
                }
                _ => break,
            }
        }
        Ok(Robots::default())
    }
}

fn header(headers: &HeaderMap, name: HeaderName) -> Option<String> {
    headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
}
