use crate::text::name_key;

/// Names in the order they were added, each once however it is spelled.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entries {
    names: Vec<String>,
    keys: Vec<String>,
}

impl Entries {
    pub fn as_slice(&self) -> &[String] {
        &self.names
    }

    pub fn contains(&self, name: &str) -> bool {
        self.keys.contains(&name_key(name))
    }

    /// The entry as it was first spelled.
    pub fn get(&self, name: &str) -> Option<&String> {
        let key = name_key(name);
        self.names.get(self.keys.iter().position(|known| *known == key)?)
    }

    pub fn add(&mut self, name: &str) {
        let key = name_key(name);
        if !self.keys.contains(&key) {
            self.keys.push(key);
            self.names.push(name.to_owned());
        }
    }

    /// Takes the entry's [`name_key`].
    pub fn remove(&mut self, key: &str) {
        if let Some(at) = self.keys.iter().position(|known| known == key) {
            self.keys.remove(at);
            self.names.remove(at);
        }
    }
}

impl<T: AsRef<str>> FromIterator<T> for Entries {
    fn from_iter<I: IntoIterator<Item = T>>(names: I) -> Self {
        let mut entries = Self::default();
        for name in names {
            entries.add(name.as_ref());
        }
        entries
    }
}
