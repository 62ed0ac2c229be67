//! Reads a model's arguments, forgiving the ways in which models bend a schema but never an unknown name.

use serde_json::{Map, Value};

use crate::fetch::excerpt;
use crate::{Error, ErrorCode};

/// The arguments that have not been taken yet, and the names that were asked for.
pub(crate) struct Arguments {
    given: Map<String, Value>,
    known: Vec<&'static str>,
}

impl Arguments {
    pub(crate) fn new(arguments: Value) -> Result<Self, Error> {
        let given = match arguments {
            Value::Object(given) => given,
            Value::Null => Map::new(),
            Value::String(json) if json.trim().is_empty() => Map::new(),
            Value::String(json) => {
                serde_json::from_str(&json).map_err(|_| invalid("the arguments are not a valid JSON object"))?
            }
            _ => return Err(invalid("the arguments must be a JSON object")),
        };
        Ok(Self { given, known: Vec::new() })
    }

    /// Takes the value under `name`, in camel or snake case. Null and empty values count as absent.
    fn take(&mut self, name: &'static str) -> Option<Value> {
        let letters = |name: &str| name.replace('_', "").to_ascii_lowercase();
        self.known.push(name);
        let mut found = None;
        self.given.retain(|key, value| {
            let matches = letters(key) == letters(name);
            let empty = value.is_null()
                || value.as_str().is_some_and(|text| text.trim().is_empty())
                || value.as_array().is_some_and(Vec::is_empty);
            if matches && !empty {
                found = Some(value.take());
            }
            !matches
        });
        found
    }

    pub(crate) fn text(&mut self, name: &'static str) -> Result<Option<String>, Error> {
        self.take(name).map(|value| text(value).ok_or_else(|| invalid(format!("{name} must be a string")))).transpose()
    }

    pub(crate) fn texts(&mut self, name: &'static str) -> Result<Vec<String>, Error> {
        let items = match self.take(name) {
            None => Vec::new(),
            Some(Value::Array(items)) => items,
            Some(Value::String(one)) => serde_json::from_str(&one).unwrap_or_else(|_| vec![one.into()]),
            Some(other) => vec![other],
        };
        let texts: Option<_> = items.into_iter().map(text).collect();
        texts.ok_or_else(|| invalid(format!("{name} must be an array of strings")))
    }

    pub(crate) fn count(&mut self, name: &'static str) -> Result<Option<usize>, Error> {
        let whole = |value: Value| {
            let number: f64 = text(value)?.parse().ok()?;
            (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
        };
        let wrong = || invalid(format!("{name} must be a whole number, 0 or more"));
        self.take(name).map(|value| whole(value).ok_or_else(wrong)).transpose()
    }

    /// Takes one of a fixed set of words.
    pub(crate) fn choice<T: Copy>(&mut self, name: &'static str, choices: &[(&str, T)]) -> Result<Option<T>, Error> {
        let Some(word) = self.text(name)? else { return Ok(None) };
        let chosen = choices.iter().find(|(choice, _)| choice.eq_ignore_ascii_case(&word));
        chosen.map(|(_, value)| Some(*value)).ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|(choice, _)| *choice).collect();
            invalid(format!("{name} must be one of {}", words.join(", ")))
        })
    }

    /// Fails if an argument was given that nobody took.
    pub(crate) fn finish(self) -> Result<(), Error> {
        match self.given.keys().next() {
            Some(key) => Err(invalid(format!(
                "unknown argument {:?}; the arguments are {}",
                excerpt(key, 60),
                self.known.join(", ")
            ))),
            None => Ok(()),
        }
    }
}

fn text(value: Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

pub(crate) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidArgs, message)
}
