//! The connection to Redis. No failure here fails a call: an operation gives `None`, and the caller uses local state.
//!
//! After a failure, calls stop asking until a new connection has been made behind their backs. So an outage delays
//! only the calls that were waiting when it began.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, Client, FromRedisValue, Pipeline, RedisError, RedisResult};
use tokio::sync::OnceCell;
use tokio::time::Instant;

use super::entry;

const MAX_WAIT: Duration = Duration::from_secs(2);
const RECONNECT_EVERY: Duration = Duration::from_millis(500);

pub(crate) struct Redis {
    client: Client,
    wait: Duration,
    first_attempt: OnceCell<()>,
    link: Mutex<Link>,
}

enum Link {
    Untried,
    Up { connection: MultiplexedConnection, since: Instant },
    Down { retry_at: Instant },
}

impl Redis {
    /// Connects on first use. `deadline` is that of a whole call, most of which a stalled Redis must leave to it.
    pub(crate) fn open(url: &str, deadline: Duration) -> Result<Self, &'static str> {
        // The crate's message could quote the password.
        let client = Client::open(url).map_err(|_| "expected a URL such as redis://:password@host:6379/0")?;
        let wait = MAX_WAIT.min(deadline / 4);
        Ok(Self { client, wait, first_attempt: OnceCell::new(), link: Mutex::new(Link::Untried) })
    }

    /// A value, and how much longer it lives.
    pub(super) async fn get(self: &Arc<Self>, key: &str) -> Option<(Vec<u8>, Duration)> {
        let (value, millis): (Option<Vec<u8>>, i64) = self.run(redis::pipe().get(key).pttl(key)).await?;
        Some((value?, Duration::from_millis(millis.try_into().ok()?)))
    }

    pub(super) async fn set(self: &Arc<Self>, key: &str, value: impl FnOnce() -> Vec<u8>, lifetime: Duration) {
        if self.connection().await.is_some() {
            let millis = (lifetime.as_millis() as u64).max(1);
            self.run::<()>(redis::pipe().pset_ex(key, value(), millis)).await;
        }
    }

    pub(super) async fn eval(self: &Arc<Self>, script: &str, key: &str, arguments: &[u64]) -> Option<u64> {
        let (reply,) = self.run(redis::pipe().cmd("EVAL").arg(script).arg(1).arg(key).arg(arguments)).await?;
        Some(reply)
    }

    pub(crate) async fn is_usable(self: &Arc<Self>) -> bool {
        self.run::<()>(&probe()).await.is_some()
    }

    async fn run<T: FromRedisValue>(self: &Arc<Self>, commands: &Pipeline) -> Option<T> {
        let (mut connection, began) = (self.connection().await?, Instant::now());
        let error = match self.in_time(commands.query_async(&mut connection)).await {
            Ok(reply) => return Some(reply),
            Err(error) => error,
        };
        let mut link = self.link();
        // A late failure says nothing about a connection that was made since.
        if matches!(*link, Link::Up { since, .. } if since <= began) {
            warn(&error);
            *link = Link::Down { retry_at: Instant::now() };
        }
        None
    }

    async fn connection(self: &Arc<Self>) -> Option<MultiplexedConnection> {
        self.first_attempt.get_or_init(|| self.connect()).await;
        match &mut *self.link() {
            Link::Up { connection, .. } => return Some(connection.clone()),
            Link::Down { retry_at } if *retry_at <= Instant::now() => {
                *retry_at = Instant::now() + self.wait + RECONNECT_EVERY;
                let redis = self.clone();
                tokio::spawn(async move { redis.connect().await });
            }
            _ => {}
        }
        None
    }

    async fn connect(&self) {
        let config = AsyncConnectionConfig::new().set_connection_timeout(None).set_response_timeout(None);
        let attempt = async {
            let mut connection = self.client.get_multiplexed_async_connection_with_config(&config).await?;
            probe().exec_async(&mut connection).await.map(|()| connection)
        };
        let outcome = self.in_time(attempt).await;
        let mut link = self.link();
        *link = match outcome {
            Ok(connection) => {
                tracing::info!("Redis is connected");
                Link::Up { connection, since: Instant::now() }
            }
            Err(error) => {
                if matches!(*link, Link::Untried) {
                    warn(&error);
                }
                Link::Down { retry_at: Instant::now() + RECONNECT_EVERY }
            }
        };
    }

    async fn in_time<T>(&self, operation: impl Future<Output = RedisResult<T>>) -> RedisResult<T> {
        let outcome = tokio::time::timeout(self.wait, operation).await;
        outcome.unwrap_or_else(|elapsed| Err(std::io::Error::from(elapsed).into()))
    }

    fn link(&self) -> MutexGuard<'_, Link> {
        self.link.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A write, because a server that is full or read-only still answers a ping.
fn probe() -> Pipeline {
    let mut commands = redis::pipe();
    commands.pset_ex(entry::key("probe", ""), 1, 1000);
    commands
}

fn warn(cause: &RedisError) {
    tracing::warn!(%cause, "Redis cannot be used; calls go on with local state");
}
