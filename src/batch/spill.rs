//! A list that moves to a temporary file as it grows, so that a long batch needs no more memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::finding::error::Result;

/// This many items stay in memory, so that a small batch never touches the disk.
const AT_HAND: usize = 32;

pub(crate) struct SpillVec<T> {
    items: Vec<Item<T>>,
    /// It has no name, so it goes with the process, however that ends.
    file: Mutex<Option<File>>,
}

enum Item<T> {
    AtHand(Box<T>),
    Filed { start: u64, length: usize },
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
        let filed = (self.len() >= AT_HAND).then(|| self.put_away(&item).ok()).flatten();
        self.items.push(filed.unwrap_or_else(|| Item::AtHand(Box::new(item))));
    }

    fn put_away(&mut self, item: &T) -> io::Result<Item<T>> {
        let file = match self.file.get_mut().unwrap_or_else(PoisonError::into_inner) {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        let (start, json) = (file.seek(SeekFrom::End(0))?, serde_json::to_vec(item)?);
        file.write_all(&json).map(|()| Item::Filed { start, length: json.len() })
    }

    pub fn get(&self, index: usize) -> Result<T> {
        let (start, length) = match &self.items[index] {
            Item::AtHand(item) => return Ok(T::clone(item)),
            &Item::Filed { start, length } => (start, length),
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
        let mut shelf = SpillVec::default();
        for count in 0..100 {
            shelf.push("é".repeat(count));
            assert_eq!(shelf.get(count / 2).unwrap(), "é".repeat(count / 2));
        }
        assert!(matches!(shelf.items[49], Item::Filed { .. }));
    }
}
