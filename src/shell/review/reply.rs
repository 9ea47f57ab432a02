//! What a route takes and gives.

use crate::{Error, Result};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// A request that has passed the guard, with its whole body.
pub struct Call {
    pub query: String,
    pub body: Vec<u8>,
}

impl Call {
    pub fn parameter(&self, name: &str) -> Option<String> {
        parameter(&self.query, name)
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        parsed(&self.body)
    }
}

/// The value of `name` in a query string.
pub fn parameter(query: &str, name: &str) -> Option<String> {
    form_urlencoded::parse(query.as_bytes())
        .find(|(key, _)| key == name)
        .map(|(_, value)| value.into_owned())
}

pub fn parsed<T: DeserializeOwned>(json: impl AsRef<[u8]>) -> Result<T> {
    serde_json::from_slice(json.as_ref())
        .map_err(|error| Error::Invalid(format!("the request is malformed: {error}")))
}

pub struct Reply {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn new(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status: 200,
            headers: vec![("Content-Type", content_type.into())],
            body: body.into(),
        }
    }

    pub fn json(value: Value) -> Self {
        Self::new("application/json", value.to_string())
    }

    pub fn refusal(status: u16, message: &str) -> Self {
        Self { status, ..Self::json(json!({ "error": message })) }
    }

    pub fn not_found() -> Self {
        Self::refusal(404, "there is no such page")
    }

    pub fn redirect(location: &str) -> Self {
        Self { status: 303, ..Self::new("text/plain", "") }.with("Location", location)
    }

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}

impl From<Error> for Reply {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Invalid(_) | Error::Unreadable(_) => 400,
            Error::Stale => 409,
            Error::TooLarge(_) => 413,
            _ => 500,
        };
        Self { status, ..Self::json(json!({ "error": error.to_string(), "code": error.code() })) }
    }
}
