use super::{Out, give, give_if_wanted};
use crate::call::call;
use crate::handles::Handle;
use crate::status::Status;
use crate::work::capture::{self, Mode};
use crate::work::{EXECUTABLES, GRAPHS, Stream, Task};

#[unsafe(no_mangle)]
extern "C" fn hipStreamBeginCapture(stream: Handle, mode: u32) -> Status {
    call("hipStreamBeginCapture", || {
        let modes = [Mode::Global, Mode::ThreadLocal, Mode::Relaxed];
        let mode = *modes.get(mode as usize).ok_or(Status::INVALID_VALUE)?;
        capture::begin(Stream::get(stream)?, mode)
    })
}

/// The capture ends also when the call is made to fail, as a real one that is invalid does.
#[unsafe(no_mangle)]
extern "C" fn hipStreamEndCapture(stream: Handle, mut graph: Out<Handle>) -> Status {
    give_if_wanted(graph.as_deref_mut(), 0);
    let captured = Stream::get(stream).and_then(capture::end);
    call("hipStreamEndCapture", || give(graph, || Ok(GRAPHS.insert(captured?))))
}

#[unsafe(no_mangle)]
extern "C" fn hipGraphInstantiate(
    executable: Out<Handle>,
    graph: Handle,
    _error_node: usize,
    _log: usize,
    _log_size: usize,
) -> Status {
    call("hipGraphInstantiate", || give(executable, || Ok(EXECUTABLES.insert(GRAPHS.get(graph)?))))
}

#[unsafe(no_mangle)]
extern "C" fn hipGraphLaunch(executable: Handle, stream: Handle) -> Status {
    call("hipGraphLaunch", || {
        let (graph, stream) = (EXECUTABLES.get(executable)?, Stream::get(stream)?);
        capture::forbid(stream, Status::CAPTURE_UNSUPPORTED)?;
        stream.submit(Task::Graph(graph)).map(drop)
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipGraphDestroy(graph: Handle) -> Status {
    call("hipGraphDestroy", || GRAPHS.remove(graph).map(drop))
}

#[unsafe(no_mangle)]
extern "C" fn hipGraphExecDestroy(executable: Handle) -> Status {
    call("hipGraphExecDestroy", || EXECUTABLES.remove(executable).map(drop))
}
