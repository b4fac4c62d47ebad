//! A verb's result or failure, as text and as JSON.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use serde::Serialize;
use serde_json::json;

use crate::library::{Code, Error};
use crate::mcp::{Answer, in_english};
use crate::store::accounts;

pub type Result<T> = std::result::Result<T, Failure>;

pub struct Outcome {
    pub text: String,
    pub json: String,
    pub succeeded: bool,
}

impl Outcome {
    pub fn new(text: impl Display, json: impl Serialize) -> Self {
        Self { text: text.to_string(), json: json!(json).to_string(), succeeded: true }
    }

    pub fn succeeding_if(self, succeeded: bool) -> Self {
        Self { succeeded, ..self }
    }
}

impl From<Answer> for Outcome {
    /// The answer is in the form that was asked for.
    fn from(answer: Answer) -> Self {
        Self { succeeded: answer.succeeded(), json: answer.text.clone(), text: answer.text }
    }
}

#[derive(Serialize)]
pub struct Failure {
    code: Code,
    pub message: String,
    pub hint: String,
}

impl Failure {
    pub fn new(code: Code, message: impl Display, hint: impl Display) -> Self {
        Self { code, message: message.to_string(), hint: hint.to_string() }
    }

    pub fn usage(message: impl Display, hint: impl Display) -> Self {
        Self::new(Code::InvalidArguments, message, hint)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let (message, hint) = in_english(&error);
        Self::new(error.code, message, hint)
    }
}

impl From<accounts::Error> for Failure {
    fn from(error: accounts::Error) -> Self {
        match error {
            accounts::Error::NoTenant(_) | accounts::Error::TenantClash => {
                Self::usage(error, "webnovelctl tenant list shows them.")
            }
            _ => Error::from(error).into(),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(Code::Storage, error, "Check the path, its permissions and the free space.")
    }
}

pub fn report(outcome: Result<Outcome>, as_json: bool) -> ExitCode {
    let (text, succeeded) = match outcome {
        Ok(Outcome { text, json, succeeded }) => (if as_json { json } else { text }, succeeded),
        Err(failure) if as_json => (json!({ "error": failure }).to_string(), false),
        Err(Failure { message, hint, .. }) => {
            eprintln!("webnovelctl: {}. {hint}", message.trim_end_matches('.'));
            return ExitCode::FAILURE;
        }
    };
    // A reader such as `head` may have seen enough.
    let _ = writeln!(io::stdout(), "{}", text.trim_end());
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
