//! Stands in for a Python filter: each phase is a question to the caller. With no answer, the call fails.

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use webwell::{Call, Decision, Error, ErrorCode, Filter, Record, async_trait};

use crate::json;
use crate::task::{CALLER, Event};

/// The Python filter at `index` in its tool set's list.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct PythonFilter {
    index: usize,
    has_before: bool,
    has_after: bool,
}

pub(crate) struct Question {
    index: usize,
    call: Call,
    /// Set in the after phase.
    record: Option<Record>,
    reply: oneshot::Sender<Reply>,
}

enum Reply {
    Call(Call),
    Record(Record),
    Refusal(Error),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Written {
    Call(Value),
    Result(Value),
    Error(String),
}

impl Question {
    pub(crate) fn describe(&self) -> String {
        json!({"index": self.index, "tool": self.call.tool(), "call": self.call, "result": self.record}).to_string()
    }

    pub(crate) fn answer(self, reply: &str) -> Result<(), Error> {
        // The caller's means of cancelling has to outlive an edit.
        let reply = match (json::read(reply)?, self.call) {
            (Written::Call(edited), Call::Fetch(old)) => {
                Reply::Call(Call::Fetch(json::read::<webwell::FetchRequest>(&edited.to_string())?.cancel(old.cancel)))
            }
            (Written::Call(edited), Call::Search(old)) => {
                Reply::Call(Call::Search(json::read::<webwell::SearchRequest>(&edited.to_string())?.cancel(old.cancel)))
            }
            (Written::Result(result), Call::Fetch(_)) => Reply::Record(Record::Fetch(json::read(&result.to_string())?)),
            (Written::Result(result), Call::Search(_)) => {
                Reply::Record(Record::Search(json::read(&result.to_string())?))
            }
            (Written::Error(text), _) => Reply::Refusal(refusal(&text)?),
            _ => return Err(unanswered()),
        };
        let _ = self.reply.send(reply);
        Ok(())
    }
}

impl PythonFilter {
    async fn ask(&self, call: &Call, record: Option<Record>) -> Option<Reply> {
        let (reply, answer) = oneshot::channel();
        let question = Question { index: self.index, call: call.clone(), record, reply };
        CALLER.try_with(|caller| caller.send(Event::Filter(question))).ok()?;
        answer.await.ok()
    }
}

#[async_trait]
impl Filter for PythonFilter {
    async fn before(&self, call: &mut Call) -> Decision {
        if !self.has_before {
            return Decision::Continue;
        }
        match self.ask(call, None).await {
            Some(Reply::Call(edited)) => {
                *call = edited;
                Decision::Continue
            }
            Some(Reply::Record(record)) => Decision::Answer(record),
            Some(Reply::Refusal(error)) => Decision::Refuse(error),
            None => Decision::Refuse(unanswered()),
        }
    }

    async fn after(&self, call: &Call, record: &mut Record) {
        if !self.has_after {
            return;
        }
        let failed = |error: Error| match call {
            Call::Search(_) => Record::Search(Box::new(error.into())),
            _ => Record::Fetch(Box::new(error.into())),
        };
        *record = match self.ask(call, Some(record.clone())).await {
            Some(Reply::Record(replaced)) => replaced,
            Some(Reply::Refusal(error)) => failed(error),
            _ => failed(unanswered()),
        };
    }
}

fn refusal(text: &str) -> Result<Error, Error> {
    let (name, message) = text.split_once(": ").unwrap_or((text, ""));
    let code = ErrorCode::ALL.iter().find(|code| code.as_str() == name);
    let unknown = || Error::new(ErrorCode::InvalidArgs, format!("{name:?} is not an error code, as BLOCKED_URL is"));
    code.map(|code| Error::new(*code, message)).ok_or_else(unknown)
}

fn unanswered() -> Error {
    Error::new(ErrorCode::Cancelled, "a filter raised an exception or was interrupted")
}
