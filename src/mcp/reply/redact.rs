//! Redacting hidden secrets. Every reply passes through here on its way out.

use std::borrow::Cow;

use super::{Body, Reply};
use crate::features::brief::Text;
use crate::i18n::{Redactor, redact_json, redact_object};
use crate::mcp::call::Call;
use crate::msg;

impl Call<'_> {
    /// Redacts the form of `reply` that the caller asked for.
    pub(super) fn redact(&mut self, reply: &mut Reply) {
        let redactor = &self.context.redactor;
        if redactor.is_empty() {
            return;
        }
        let head = reply.head.join("\n");
        match &mut reply.body {
            Body::None => {}
            Body::Text(text) => {
                if redact_text(redactor, text) {
                    self.context.notices.push(msg!("text-covered"));
                }
            }
            Body::Markdown(text) => *text = redactor.redact_after("", &head, text).into_owned(),
            Body::Rows(_, rows) if self.common.json => {
                rows.iter_mut().for_each(|row| redact_json(redactor, "", &mut row.json));
            }
            Body::Rows(_, rows) => {
                for row in rows {
                    let item =
                        redactor.redact_after("", &head, &format!("- {}", row.line)).into_owned();
                    row.line = item.strip_prefix("- ").unwrap_or(&item).to_owned();
                }
            }
        }
        reply.appendix = redactor.redact(&reply.appendix).into_owned();
        for segment in &mut reply.segments {
            redact_text(redactor, &mut segment.text);
        }
        match self.common.json {
            true => redact_object(redactor, "", &mut reply.fields),
            false => reply.head = vec![redactor.redact(&head).into_owned()],
        }
    }
}

/// Returns whether anything was redacted.
fn redact_text(redactor: &Redactor, text: &mut Text) -> bool {
    let Text::About { subject, text } = text else { return false };
    let Cow::Owned(redacted) = redactor.redact_about(subject, text) else { return false };
    *text = redacted;
    true
}
