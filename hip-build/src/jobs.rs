//! Runs compilers side by side, within Cargo's limit on jobs for the whole build.

use std::sync::{LazyLock, Mutex, mpsc};
use std::thread;

use jobserver::Client;

/// Cargo's jobserver, or outside a build one with a job for each further core.
static JOBSERVER: LazyLock<Option<Client>> = LazyLock::new(|| {
    // SAFETY: the descriptors are checked to be a pipe's, and a static never closes them.
    let inherited = unsafe { Client::from_env_ext(true) }.client.ok();
    inherited.or_else(|| Client::new(thread::available_parallelism().ok()?.get() - 1).ok())
});

/// Maps `items` in order: on this thread, and on one more for each job that is free.
pub(crate) fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    map_with(JOBSERVER.clone(), items, work)
}

fn map_with<T: Sync, R: Send>(
    jobserver: Option<Client>,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let mut results: Vec<_> = items.iter().map(|_| None).collect();
    let queue = Mutex::new(items.iter().zip(&mut results));
    let next = || queue.lock().ok()?.next();
    let drain = &|| std::iter::from_fn(next).for_each(|(item, result)| *result = Some(work(item)));
    thread::scope(|scope| {
        let (granted, jobs) = mpsc::channel();
        let grant = move |job| _ = granted.send(job);
        // Dropping it cancels the open requests, and ends the loop below.
        let requests = jobserver.and_then(|client| client.into_helper_thread(grant).ok());
        if let Some(requests) = &requests {
            (1..items.len()).for_each(|_| requests.request_token());
        }
        scope.spawn(move || {
            for job in jobs.into_iter().flatten() {
                scope.spawn(move || {
                    drain();
                    drop(job);
                });
            }
        });
        drain();
    });
    results.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn each_free_job_adds_one_thread_and_is_given_back() {
        for free in [0, 2] {
            let (jobserver, together) = (Client::new(free).unwrap(), Barrier::new(free + 1));
            let items = Vec::from_iter(0..12);
            let done = map_with(Some(jobserver.clone()), &items, |&item| {
                together.wait();
                (item, thread::current().id())
            });
            let (order, threads): (Vec<_>, HashSet<_>) = done.into_iter().unzip();
            assert_eq!((order, threads.len()), (items, free + 1));
            assert_eq!(jobserver.available().unwrap(), free);
        }
    }
}
