//! Settings, which go by a name, and the forms and the style guide among them.

use crate::guide::{Form, StyleGuide};
use crate::library::{Book, Result};
use crate::prose::is_style_guide;
use crate::store::projection::DocumentInfo;
use crate::story::{DocumentKey, Origin};
use crate::text::name_key;

impl Book<'_> {
    pub fn setting_names(&self) -> Result<Vec<String>> {
        let names = self.db.settings()?.into_iter().filter_map(|info| match info.key {
            DocumentKey::Setting(name) => Some(name),
            _ => None,
        });
        Ok(names.collect())
    }

    pub(in crate::library) fn setting_on_file(&self, name: String) -> Result<String> {
        let key = name_key(&name);
        Ok(self.setting_names()?.into_iter().find(|known| name_key(known) == key).unwrap_or(name))
    }

    /// The setting that `form` became.
    pub(in crate::library) fn form(&self, form: Form) -> Result<Option<DocumentInfo>> {
        let is_it = |info: &DocumentInfo| match &info.key {
            DocumentKey::Setting(name) => Form::named(name) == Some(form),
            _ => false,
        };
        // One that is filled in goes before a template of the other language.
        let found = self.db.settings()?.into_iter().filter(is_it);
        Ok(found.min_by_key(|info| info.origin == Origin::Template))
    }

    /// The setting that holds the style guide, or would.
    pub fn style_name(&self) -> Result<String> {
        let mut names = self.setting_names()?.into_iter();
        Ok(names.find(|name| self.is_style(name)).unwrap_or(StyleGuide::name(self.meta.language)))
    }

    pub(in crate::library) fn is_style(&self, name: &str) -> bool {
        is_style_guide(name, self.meta.language)
    }
}
