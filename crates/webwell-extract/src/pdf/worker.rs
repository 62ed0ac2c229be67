//! Both ends of a PDF conversion in a child process, which a hostile file can crash without harm.
//!
//! The request is a line of JSON followed by the file. The reply is one JSON value.

use std::io::{self, BufRead, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::limits;
use crate::{Document, Error, Input, Stop};

const STOP_POLL: Duration = Duration::from_millis(10);
const MAX_REPLY_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
struct Request {
    max_pages: usize,
}

/// Serves one PDF conversion over standard input and output: the child's side of [`Input::pdf_worker`].
///
/// Call it first thing in a process started for the purpose, and exit with its result.
/// It limits the whole process to 60 s of CPU time on Unix, and to 1 GiB of memory on Linux.
pub fn serve_pdf_worker() -> ExitCode {
    match serve() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("the PDF worker got no usable request: {error}");
            ExitCode::FAILURE
        }
    }
}

fn serve() -> io::Result<()> {
    limits::apply()?;
    let mut stdin = io::stdin().lock();
    let mut header = String::new();
    stdin.read_line(&mut header)?;
    let request: Request = serde_json::from_str(&header)?;
    let mut bytes = Vec::new();
    stdin.read_to_end(&mut bytes)?;
    let reply = super::convert_here(&bytes, request.max_pages, &Stop::default());
    let mut stdout = io::stdout().lock();
    stdout.write_all(&serde_json::to_vec(&reply)?)?;
    stdout.flush()
}

pub(super) fn convert(program: &Path, arguments: &[String], input: &Input) -> Result<Document, Error> {
    let broken = |cause: &dyn std::fmt::Display| {
        Error::Failed(format!("the PDF worker {} did not work: {cause}", program.display()))
    };
    let variables = limits::LOADER_VARIABLES.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    let mut child = Command::new(program)
        .args(arguments)
        .env_clear()
        .envs(variables)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .map_err(|error| broken(&error))?;
    let reply = exchange(&mut child, input);
    let status = child.wait().map_err(|error| broken(&error))?;
    match serde_json::from_slice(&reply?) {
        Ok(result) => result,
        Err(_) if limits::was_killed(status) => Err(Error::Failed(format!(
            "the PDF is damaged or too complex: reading it crashed or passed the limits of {} MiB and {} s; \
             look for another copy or an HTML version",
            limits::MEMORY_BYTES >> 20,
            limits::CPU_SECONDS
        ))),
        Err(_) => Err(broken(&format_args!("it gave no reply ({status})"))),
    }
}

/// Sends the request and returns whatever the child wrote. The child has ended or been killed afterwards.
fn exchange(child: &mut Child, input: &Input) -> Result<Vec<u8>, Error> {
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both were piped");
    let request = serde_json::json!(Request { max_pages: input.max_pdf_pages });
    let bytes = input.bytes;
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(move || {
            // A child that dies breaks the pipes. Its exit status says more than their errors would.
            let _ = writeln!(stdin, "{request}").and_then(|()| stdin.write_all(bytes));
            drop(stdin);
            let mut reply = Vec::new();
            let _ = stdout.take(MAX_REPLY_BYTES).read_to_end(&mut reply);
            let _ = sender.send(reply);
        });
        let mut reply = None;
        loop {
            if let Err(stopped) = input.stop.check() {
                let _ = child.kill();
                return Err(stopped);
            }
            match receiver.recv_timeout(STOP_POLL) {
                Ok(written) => reply = Some(written),
                Err(RecvTimeoutError::Timeout) => {}
                // Its output has closed, so it is about to exit.
                Err(RecvTimeoutError::Disconnected) => match child.try_wait() {
                    Ok(None) => thread::sleep(STOP_POLL / 50),
                    _ => return Ok(reply.unwrap_or_default()),
                },
            }
        }
    })
}
