//! A list that moves to a temporary file as it grows, so that a long batch needs no more memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::finding::error::Result;

/// This many items stay in memory, so that a small batch never touches the disk.
const IN_MEMORY: usize = 32;
const HAS_FILES: bool = cfg!(not(target_family = "wasm"));

pub(super) struct SpillVec<T> {
    items: Vec<Item<T>>,
    /// It has no name, so it goes with the process, however that ends.
    file: Mutex<Option<File>>,
}

enum Item<T> {
    InMemory(Box<T>),
    Spilled { start: u64, length: usize },
}

impl<T> Default for SpillVec<T> {
    fn default() -> Self {
        Self { items: Vec::new(), file: Mutex::default() }
    }
}

impl<T: Clone + Serialize + DeserializeOwned> SpillVec<T> {
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// If the disk is full, the item stays in memory.
    pub fn push(&mut self, item: T) {
        if HAS_FILES
            && self.len() >= IN_MEMORY
            && let Ok(spilled) = self.spill(&item)
        {
            self.items.push(spilled);
        } else {
            self.items.push(Item::InMemory(Box::new(item)));
        }
    }

    fn spill(&mut self, item: &T) -> io::Result<Item<T>> {
        let file = match self.file.get_mut().unwrap_or_else(PoisonError::into_inner) {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        let json = serde_json::to_vec(item)?;
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(&json)?;
        Ok(Item::Spilled { start, length: json.len() })
    }

    pub fn get(&self, index: usize) -> Result<T> {
        let (start, length) = match &self.items[index] {
            Item::InMemory(item) => return Ok(T::clone(item)),
            &Item::Spilled { start, length } => (start, length),
        };
        let mut json = vec![0; length];
        if let Some(file) = &mut *self.file.lock().unwrap_or_else(PoisonError::into_inner) {
            file.seek(SeekFrom::Start(start))?;
            file.read_exact(&mut json)?;
        }
        Ok(serde_json::from_slice(&json).map_err(io::Error::from)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_come_back_from_memory_and_from_the_file() {
        let mut list = SpillVec::default();
        for count in 0..100 {
            list.push("é".repeat(count));
            assert_eq!(list.get(count / 2).unwrap(), "é".repeat(count / 2));
        }
        assert!(matches!(list.items[49], Item::Spilled { .. }));
    }
}
