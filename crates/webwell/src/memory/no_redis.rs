//! Takes the place of `redis.rs` when the `redis` feature is off. No value of this type can be made.

#![expect(clippy::unused_async, reason = "the signatures are those of the real connection")]

use std::time::Duration;

pub(crate) enum Redis {}

impl Redis {
    pub(crate) fn open(_: &str, _: Duration) -> Result<Self, &'static str> {
        Err("this program was built without the `redis` feature of the webwell crate")
    }

    pub(super) async fn get(&self, _: &str) -> Option<(Vec<u8>, Duration)> {
        match *self {}
    }

    pub(super) async fn set(&self, _: &str, _: impl FnOnce() -> Vec<u8>, _: Duration) {
        match *self {}
    }

    pub(super) async fn eval(&self, _: &str, _: &str, _: &[u64]) -> Option<u64> {
        match *self {}
    }

    pub(crate) async fn is_usable(&self) -> bool {
        match *self {}
    }
}
