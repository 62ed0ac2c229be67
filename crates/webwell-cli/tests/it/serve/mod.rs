//! `webwell serve`, spoken to in raw HTTP so that any header can be wrong. What needs Redis, Chromium or a client
//! library is in `tests/serve` at the root.

mod access;
mod calls;
mod settings;

use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::Home;

const TOKEN: &str = "token-for-tools";
const ADMIN: &str = "token-for-settings";
const SETTINGS: &str = "/api/settings/web-access";
/// Only a fault makes a test wait this long.
const PATIENCE: Duration = Duration::from_mins(2);

struct Service {
    home: Home,
    child: Child,
    stdout: BufReader<ChildStdout>,
    address: String,
}

struct Reply {
    status: u16,
    /// In lower case.
    head: String,
    text: String,
    json: Value,
}

impl Service {
    fn start(arguments: &[&str]) -> Self {
        Self::with(|command| command.args(arguments))
    }

    fn with(adjust: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let home = Home::new();
        let log = std::fs::File::create(home.write("log", "")).unwrap();
        let mut command = home.command(&["serve", "--listen", "127.0.0.1:0", "--timeout", "600"]);
        command.env("WEBWELL_TOKEN", TOKEN).env("WEBWELL_ADMIN_TOKEN", ADMIN).stdout(Stdio::piped()).stderr(log);
        let mut child = adjust(&mut command).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let mut service = Self { home, child, stdout, address: String::new() };
        service.address = service.printed_after("http://");
        service
    }

    /// The rest of the next line of output that holds `marker`.
    fn printed_after(&mut self, marker: &str) -> String {
        let mut lines = self.stdout.by_ref().lines().map_while(Result::ok);
        let found = lines.find_map(|line| Some(line.split_once(marker)?.1.to_owned()));
        found.unwrap_or_else(|| panic!("{marker} was not printed: {}", self.home.read("log")))
    }

    /// Sends a request and leaves its reply unread. `headers` replace the usual ones, and an empty value removes one.
    fn begin(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> TcpStream {
        let (length, bearer) = (body.len().to_string(), format!("Bearer {TOKEN}"));
        let usual = [
            ("Host", self.address.as_str()),
            ("Authorization", &bearer),
            ("Content-Type", "application/json"),
            ("Content-Length", &length),
            ("Accept", "application/json, text/event-stream"),
            ("Connection", "close"),
        ];
        let kept = usual.iter().filter(|(name, _)| headers.iter().all(|(given, _)| given != name));
        let mut request = format!("{method} {path} HTTP/1.1\r\n");
        for (name, value) in kept.chain(headers).filter(|(_, value)| !value.is_empty()) {
            write!(request, "{name}: {value}\r\n").unwrap();
        }
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(format!("{request}\r\n{body}").as_bytes()).unwrap();
        stream
    }

    fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        Reply::read(self.begin(method, path, headers, body))
    }

    fn ask(&self, token: &str, method: &str, path: &str, body: &Value) -> Reply {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        self.send(method, path, &[("Authorization", &format!("Bearer {token}"))], &body)
    }

    fn fetch(&self, arguments: &Value) -> Reply {
        self.ask(TOKEN, "POST", "/v1/fetch", arguments)
    }

    fn metrics(&self) -> String {
        self.send("GET", "/metrics", &[], "").text
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Reply {
    fn read(mut stream: TcpStream) -> Self {
        let mut whole = String::new();
        stream.read_to_string(&mut whole).unwrap();
        let (head, text) = whole.split_once("\r\n\r\n").unwrap();
        let json = serde_json::from_str(text).unwrap_or_default();
        Self { status: head[9..12].parse().unwrap(), head: head.to_lowercase(), text: text.to_owned(), json }
    }

    /// The status, and the code that the error starts with.
    fn outcome(&self) -> (u16, &str) {
        let error = self.json["error"].as_str().unwrap_or_else(|| panic!("no error field in {}", self.text));
        (self.status, error.split(':').next().unwrap())
    }
}

/// An origin that answers only when the test does.
struct Stall {
    listener: TcpListener,
    address: String,
    url: String,
}

impl Stall {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let address = listener.local_addr().unwrap().to_string();
        Self { listener, url: format!("http://{address}/"), address }
    }

    /// The next connection, with its request read.
    fn next(&self) -> TcpStream {
        let (stream, _) = eventually(|| self.listener.accept().ok());
        stream.set_nonblocking(false).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        assert!(BufReader::new(&stream).lines().any(|line| line.unwrap().is_empty()));
        stream
    }
}

fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "it never came about");
        std::thread::sleep(Duration::from_millis(10));
    }
}
