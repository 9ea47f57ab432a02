//! A finding with its edits, each of which can be undone.

use super::edits::{Edit, Edited, Edits};
use crate::finding::error::Result;
use crate::finding::{Finding, Source};

#[derive(Clone)]
pub(crate) struct History {
    /// The finding as it was read.
    pub scanned: Finding,
    /// The finding under the latest edits.
    pub current: Finding,
    /// The sum of all edits after each one, oldest first.
    pub steps: Vec<Edits>,
}

impl History {
    pub fn new(finding: Finding) -> Self {
        Self { scanned: finding.clone(), current: finding, steps: Vec::new() }
    }

    pub fn is_edited(&self) -> bool {
        !self.steps.is_empty()
    }

    pub fn latest(&self) -> Edits {
        self.steps.last().cloned().unwrap_or_default()
    }

    /// Adds an edit. `apply` gives the finding under any edits. Nothing changes if it fails.
    pub fn edit(
        &mut self,
        edit: &Edit,
        mut apply: impl FnMut(&Finding, &Edits) -> Result<Edited>,
    ) -> Result<()> {
        let before = self.latest();
        let after = before.with(edit, &apply(&self.scanned, &before)?)?;
        self.current = apply(&self.scanned, &after)?.finding;
        self.steps.push(after);
        Ok(())
    }

    /// Takes back the latest edit, if there is one. `apply` is as for [`Self::edit`].
    pub fn undo(&mut self, apply: impl FnOnce(&Finding, &Edits) -> Result<Edited>) -> Result<()> {
        let earlier = self.steps.iter().nth_back(1).cloned().unwrap_or_default();
        self.current = apply(&self.scanned, &earlier)?.finding;
        self.steps.pop();
        Ok(())
    }

    pub fn set_sources(&mut self, sources: Vec<Source>) {
        self.scanned.sources_mut().clone_from(&sources);
        *self.current.sources_mut() = sources;
    }
}
