//! Works in parallel and delivers in order, with a bounded number of results waiting.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::mpsc::channel;

use crate::finding::error::{Error, Result};

/// Jobs that may be under way or waiting to be delivered, for each thread.
const AHEAD: usize = 4;

/// A pool of `threads`, or of one for each core if that is 0.
pub(super) fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20);
    builder.build().map_err(|error| Error::Invalid(error.to_string()))
}

/// Calls `deliver` with the result of `work` for each job, in the jobs' order, until it fails.
pub(super) fn for_each<J: Send, R: Send>(
    threads: usize,
    jobs: impl Iterator<Item = J>,
    work: impl Fn(J) -> R + Sync,
    mut deliver: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let pool = pool(threads)?;
    let ((to_workers, queue), (to_caller, results)) = (channel::<(usize, J)>(), channel());
    let ahead = AHEAD * pool.current_num_threads();
    let (queue, work) = (&Mutex::new(queue), &work);
    pool.in_place_scope(move |scope| {
        // Each thread gets one long task, so that jobs are begun in order.
        scope.spawn_broadcast(move |_, _| {
            while let Some((index, job)) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
                let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(job)));
                if to_caller.send((index, result)).is_err() {
                    break;
                }
            }
        });
        let (to_workers, results, mut jobs) = (to_workers, results, jobs.fuse());
        let (mut sent, mut delivered, mut waiting) = (0, 0, BTreeMap::new());
        loop {
            for job in jobs.by_ref().take(delivered + ahead - sent) {
                sent += usize::from(to_workers.send((sent, job)).is_ok());
            }
            if delivered == sent {
                return Ok(());
            }
            waiting.extend(results.recv());
            while let Some(result) = waiting.remove(&delivered) {
                delivered += 1;
                deliver(result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))?;
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_and_a_failure_stops_the_run() {
        let mut seen = Vec::new();
        let outcome = for_each(
            3,
            0..,
            |job: u32| job * 2,
            |result| {
                seen.push(result);
                if seen.len() == 100 { Err(Error::Invalid("enough".into())) } else { Ok(()) }
            },
        );
        assert!(outcome.is_err());
        assert_eq!(seen, (0..100).map(|job| job * 2).collect::<Vec<_>>());
    }
}
