//! Stream captures in progress, and the calls that they forbid.

use super::graph::Node;
use super::{Graph, Stream, Task};
use crate::handles::{Handle, new_handle};
use crate::status::{Result, Status};
use parking_lot::Mutex;

static CAPTURES: Mutex<Vec<Capture>> = Mutex::new(Vec::new());

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Global,
    ThreadLocal,
    Relaxed,
}

struct Capture {
    id: Handle,
    mode: Mode,
    thread: libc::pthread_t,
    valid: bool,
    nodes: Vec<Node>,
    /// The origin, then the streams that joined, each with the nodes that its next task follows.
    members: Vec<(Stream, Vec<usize>)>,
}

/// What an event holds when it is recorded in a capture.
#[derive(Clone)]
pub struct Point {
    capture: Handle,
    after: Vec<usize>,
}

fn this_thread() -> libc::pthread_t {
    // SAFETY: always safe to call, and unlike `thread::current` also while the thread ends.
    unsafe { libc::pthread_self() }
}

impl Capture {
    fn position(&self, stream: Stream) -> Option<usize> {
        self.members.iter().position(|(member, _)| member.id == stream.id)
    }

    fn invalidate<T>(&mut self, status: Status) -> Result<T> {
        self.valid = false;
        Err(status)
    }

    /// Whether the origin has waited for every node.
    fn is_joined(&self) -> bool {
        let mut awaited = vec![false; self.nodes.len()];
        let lists = self.nodes.iter().map(|node| &node.after).chain([&self.members[0].1]);
        lists.flatten().for_each(|&index| awaited[index] = true);
        !awaited.contains(&false)
    }
}

/// The valid capture that the stream belongs to, and the stream's place among its members.
fn find(captures: &mut [Capture], stream: Stream) -> Result<Option<(&mut Capture, usize)>> {
    for capture in captures {
        if let Some(position) = capture.position(stream) {
            Status::CAPTURE_INVALIDATED.unless(capture.valid)?;
            return Ok(Some((capture, position)));
        }
        if stream.is_null() && capture.members.iter().any(|(it, _)| stream.waits_for(it)) {
            return capture.invalidate(Status::CAPTURE_IMPLICIT);
        }
    }
    Ok(None)
}

pub fn begin(stream: Stream, mode: Mode) -> Result {
    Status::CAPTURE_UNSUPPORTED.unless(!stream.is_null())?;
    let mut captures = CAPTURES.lock();
    Status::ILLEGAL_STATE.unless(captures.iter().all(|it| it.position(stream).is_none()))?;
    captures.push(Capture {
        id: new_handle(),
        mode,
        thread: this_thread(),
        valid: true,
        nodes: Vec::new(),
        members: vec![(stream, Vec::new())],
    });
    Ok(())
}

pub fn end(stream: Stream) -> Result<Graph> {
    let mut captures = CAPTURES.lock();
    let index = captures.iter().position(|capture| capture.position(stream).is_some());
    let index = index.ok_or(Status::ILLEGAL_STATE)?;
    let capture = &mut captures[index];
    if capture.position(stream) != Some(0) {
        return capture.invalidate(Status::CAPTURE_UNMATCHED);
    }
    let may_end = capture.mode == Mode::Relaxed || capture.thread == this_thread();
    Status::CAPTURE_WRONG_THREAD.unless(may_end)?;
    let capture = captures.swap_remove(index);
    Status::CAPTURE_INVALIDATED.unless(capture.valid)?;
    Status::CAPTURE_UNJOINED.unless(capture.is_joined())?;
    Ok(Graph::new(capture.nodes))
}

/// Drops the capture that began on a stream that is being destroyed.
pub fn abandon(stream: Stream) {
    CAPTURES.lock().retain(|capture| capture.position(stream) != Some(0));
}

pub fn includes(stream: Stream) -> bool {
    CAPTURES.lock().iter().any(|capture| capture.position(stream).is_some())
}

/// Adds the task to the stream's capture, or hands it back if there is none.
pub fn intercept(stream: Stream, task: Task) -> Result<Option<Task>> {
    let mut captures = CAPTURES.lock();
    let Some((capture, position)) = find(&mut captures, stream)? else {
        return Ok(Some(task));
    };
    let after = std::mem::replace(&mut capture.members[position].1, vec![capture.nodes.len()]);
    capture.nodes.push(Node { task, after });
    Ok(None)
}

/// Where the stream's capture stands, if it has one.
pub fn point(stream: Stream) -> Result<Option<Point>> {
    Ok(find(&mut CAPTURES.lock(), stream)?.map(|(capture, position)| Point {
        capture: capture.id,
        after: capture.members[position].1.clone(),
    }))
}

/// Makes the stream wait for `point`, which draws it into that capture.
pub fn join(stream: Stream, point: &Point) -> Result {
    let mut captures = CAPTURES.lock();
    if let Some((capture, position)) = find(&mut captures, stream)? {
        if capture.id != point.capture {
            return capture.invalidate(Status::CAPTURE_MERGE);
        }
        let after = &mut capture.members[position].1;
        after.extend(&point.after);
        after.sort_unstable();
        after.dedup();
        return Ok(());
    }
    let capture = captures.iter_mut().find(|capture| capture.id == point.capture);
    let capture = capture.ok_or(Status::CAPTURED_EVENT)?;
    if stream.is_null() {
        return capture.invalidate(Status::CAPTURE_IMPLICIT);
    }
    capture.members.push((stream, point.after.clone()));
    Ok(())
}

/// Fails with `status` if the stream is being captured.
pub fn forbid(stream: Stream, status: Status) -> Result {
    find(&mut CAPTURES.lock(), stream)?.map_or(Ok(()), |(capture, _)| capture.invalidate(status))
}

/// For allocating, freeing and synchronising, which only a relaxed capture allows.
pub fn forbid_unless_relaxed() -> Result {
    forbid_during(Status::CAPTURE_UNSUPPORTED, |capture| match capture.mode {
        Mode::Global => true,
        Mode::ThreadLocal => capture.thread == this_thread(),
        Mode::Relaxed => false,
    })
}

/// For the calls that ROCm 6.2 refuses during any capture, on any thread.
pub fn forbid_always(status: Status) -> Result {
    forbid_during(status, |_| true)
}

fn forbid_during(status: Status, objects: impl Fn(&Capture) -> bool) -> Result {
    let mut verdict = Ok(());
    for capture in CAPTURES.lock().iter_mut().filter(|it| objects(it)) {
        verdict = capture.invalidate(status);
    }
    verdict
}
