//! Settings by name, among them the guide's forms and the style guide.

use super::lookup::is_written;
use crate::book::{Reader, Result};
use crate::guide::{Form, StyleGuide, spec_problems};
use crate::prose::is_style_guide;
use crate::store::projection::DocumentInfo;
use crate::story::{DocumentKey, Origin, Workflow};
use crate::text::Message;

/// The setting that holds `form`, filled in or not.
pub fn form_document(book: &Reader, form: Form) -> Result<Option<DocumentInfo>> {
    let is_form = |info: &DocumentInfo| match &info.key {
        DocumentKey::Setting(name) => Form::named(name) == Some(form),
        _ => false,
    };
    // Prefer a filled-in form to the other language's blank template.
    let found = book.db.settings()?.into_iter().filter(is_form);
    Ok(found.min_by_key(|info| info.origin == Origin::Template))
}

/// The name that the style guide has, or would get.
pub fn style_name(book: &Reader) -> Result<String> {
    let mut names = book.db.setting_names()?.into_iter();
    Ok(names.find(|name| is_style(book, name)).unwrap_or(StyleGuide::name(book.meta.language)))
}

pub fn is_style(book: &Reader, name: &str) -> bool {
    is_style_guide(name, book.meta.language)
}

/// Why a filled-in setting cannot be approved yet. Only a strict book's spec is checked.
pub fn approval_problems(book: &Reader, setting: &str) -> Result<Vec<Message>> {
    let applies = book.meta.workflow == Workflow::Strict
        && Form::named(setting) == Some(Form::Spec)
        && is_filled(book, setting)?;
    let text = book.db.text(&DocumentKey::Setting(setting.to_owned()))?.filter(|_| applies);
    Ok(text.map_or(Vec::new(), |text| spec_problems(&text, book.meta.language)))
}

pub fn is_filled(book: &Reader, setting: &str) -> Result<bool> {
    let key = DocumentKey::Setting(setting.to_owned());
    let is_blank = |text: String| Form::named(setting).is_some_and(|form| form.is_unfilled(&text));
    Ok(is_written(book, &key)? && !book.db.text(&key)?.is_some_and(is_blank))
}

/// The name that the setting for `form` has, or would get.
pub fn form_name(book: &Reader, form: Form) -> Result<String> {
    Ok(match form_document(book, form)?.map(|info| info.key) {
        Some(DocumentKey::Setting(name)) => name,
        _ => form.name(book.meta.language),
    })
}

pub fn setting_names(book: &Reader) -> Result<Vec<String>> {
    Ok(book.db.setting_names()?)
}
