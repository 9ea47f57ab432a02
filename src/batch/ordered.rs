//! Works in parallel and delivers in order, with a bounded number of results waiting.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};

use crate::finding::error::{Error, Result};

/// Jobs that may be under way or waiting to be delivered, for each thread. More would keep the
/// threads busy behind a slow page for longer, and take more memory.
const AHEAD: usize = 4;
/// Decoders and variations recurse more deeply than a thread's usual stack allows.
const STACK_BYTES: usize = 16 << 20;

/// A pool of `threads`, or of one for each core if that is 0.
fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    builder.build().map_err(|error| Error::Invalid(error.to_string()))
}

/// Runs `work` on a thread with a deep stack.
pub(super) fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    Ok(pool(1)?.install(work))
}

/// Calls `deliver` with the result of `work` for each job, in the jobs' order, until it fails.
pub(super) fn for_each<J: Send, R: Send>(
    threads: usize,
    jobs: impl Iterator<Item = J>,
    work: impl Fn(J) -> R + Sync,
    deliver: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let pool = pool(threads)?;
    let (to_workers, queue) = channel();
    let (to_caller, results) = channel();
    let queue = Mutex::new(queue);
    let next_job = || queue.lock().ok()?.recv().ok();
    pool.in_place_scope(|scope| {
        // Each thread gets one long task, so that jobs are begun in order.
        scope.spawn_broadcast(|_, _| {
            while let Some((index, job)) = next_job() {
                let result = catch_unwind(AssertUnwindSafe(|| work(job)));
                if to_caller.send((index, result)).is_err() {
                    break;
                }
            }
        });
        feed(jobs, AHEAD * pool.current_num_threads(), to_workers, results, deliver)
    })
}

/// Keeps up to `window` numbered jobs under way, and delivers their results in order. The workers
/// end when this drops its ends of the channels.
fn feed<J, R>(
    jobs: impl Iterator<Item = J>,
    window: usize,
    to_workers: Sender<(usize, J)>,
    results: Receiver<(usize, std::thread::Result<R>)>,
    mut deliver: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let mut jobs = jobs.fuse();
    let mut waiting = BTreeMap::new();
    let mut sent = 0;
    let mut delivered = 0;
    loop {
        for job in jobs.by_ref().take(delivered + window - sent) {
            if to_workers.send((sent, job)).is_ok() {
                sent += 1;
            }
        }
        if delivered == sent {
            return Ok(());
        }
        if let Ok((index, result)) = results.recv() {
            waiting.insert(index, result);
        }
        while let Some(result) = waiting.remove(&delivered) {
            delivered += 1;
            deliver(result.unwrap_or_else(|panic| resume_unwind(panic)))?;
        }
    }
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
