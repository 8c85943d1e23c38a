//! Runs one test on several processes, whose traffic stays on this machine.

use std::cell::Cell;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{env, thread};

use hip_comm::{Backend, Communicator, Id, Options};
use hip_rt::{Device, Result, Stream};

/// For all that should succeed, on a busy machine.
const PATIENCE: Duration = Duration::from_secs(100);

const LOCAL: [(&str, &str); 10] = [
    ("NCCL_SOCKET_IFNAME", "lo"),
    ("NCCL_IB_DISABLE", "1"),
    ("NCCL_NET_PLUGIN", "none"),
    ("NCCL_RAS_ENABLE", "0"),
    ("OMPI_MCA_pml", "ob1"),
    ("OMPI_MCA_btl", "self,vader"),
    ("OMPI_MCA_oob_tcp_if_include", "lo"),
    ("OMPI_MCA_odls_base_sigkill_timeout", "0"),
    ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
    ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Id,
    Mpi(Backend),
}

/// One process of a test. The processes meet through files, which works with a broken communicator.
pub struct Process {
    pub rank: usize,
    pub size: usize,
    start: Start,
    folder: PathBuf,
    meetings: Cell<usize>,
}

impl Process {
    pub fn stream(&self) -> Result<Stream> {
        Device::new(self.rank % Device::count()?)?.stream()
    }

    /// A new communicator on a new stream.
    pub fn connect(&self) -> Result<Communicator> {
        self.connect_with(&self.stream()?, self.meet()?, self.options())
    }

    pub fn options(&self) -> Options {
        let backend = if let Start::Mpi(backend) = self.start { backend } else { Backend::Rccl };
        Options::new().backend(backend).timeout(PATIENCE)
    }

    /// Waits for all ranks, and gives them an id if they start from one.
    pub fn meet(&self) -> Result<Option<Id>> {
        let meeting = format!("meeting{}", self.meetings.replace(self.meetings.get() + 1));
        let makes_id = self.rank == 0 && self.start == Start::Id;
        self.post(&meeting, &if makes_id { Id::new()?.to_string() } else { String::new() });
        wait_for(|| all_posted(&self.folder, &meeting, self.size));
        Ok(fs::read_to_string(self.folder.join(format!("{meeting}-0"))).unwrap().parse().ok())
    }

    pub fn connect_with(
        &self,
        stream: &Stream,
        id: Option<Id>,
        options: Options,
    ) -> Result<Communicator> {
        match id {
            Some(id) => Communicator::join(stream, &id, self.rank, self.size, options),
            #[cfg(feature = "mpi")]
            None => {
                let world = hip_comm::mpi::topology::SimpleCommunicator::world();
                Communicator::from_mpi(stream, &world, options)
            }
            #[cfg(not(feature = "mpi"))]
            None => panic!("this test needs feature `mpi`"),
        }
    }

    pub fn die(&self) -> ! {
        self.post("passed", "killed");
        // SAFETY: it takes no pointer.
        unsafe { libc::raise(libc::SIGKILL) };
        unreachable!("SIGKILL cannot be caught")
    }

    fn post(&self, topic: &str, text: &str) {
        let draft = self.folder.join(format!("draft-{}", self.rank));
        fs::write(&draft, text).unwrap();
        fs::rename(draft, self.folder.join(format!("{topic}-{}", self.rank))).unwrap();
    }
}

fn all_posted(folder: &Path, topic: &str, size: usize) -> bool {
    (0..size).all(|rank| folder.join(format!("{topic}-{rank}")).exists())
}

fn wait_for(mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while start.elapsed() < 2 * PATIENCE {
        if condition() {
            return true;
        }
        thread::sleep(Duration::from_millis(10));
    }
    false
}

/// In the test `name`, starts `size` processes. In each of those, runs `body`.
pub fn launch(name: &str, start: Start, size: usize, body: fn(&Process) -> Result<()>) {
    let Some(folder) = env::var_os("TEST_FOLDER") else { return supervise(name, start, size) };
    // MPI_Finalize would wait for the ranks that a test loses.
    #[cfg(feature = "mpi")]
    std::mem::forget((start != Start::Id).then(|| {
        hip_comm::mpi::initialize_with_threading(hip_comm::mpi::Threading::Funneled).unwrap()
    }));
    let rank = env::var("TEST_RANK").unwrap().parse().unwrap();
    let process = Process { rank, size, start, folder: folder.into(), meetings: Cell::new(0) };
    body(&process).unwrap();
    process.post("passed", "");
    wait_for(|| all_posted(&process.folder, "passed", size));
}

fn supervise(name: &str, start: Start, size: usize) {
    let folder = tempfile::tempdir().unwrap();
    let (folder, cards) = (folder.path(), Device::count().unwrap());
    let log = File::options().create(true).append(true).open(folder.join("log")).unwrap();
    let rank_words = |rank| {
        // The library refuses two ranks on one card, unless it takes them for two hosts.
        let host = (size > cards).then(|| format!("NCCL_HOSTID=rank{rank}"));
        let program = env::current_exe().unwrap().to_str().unwrap().to_owned();
        let test = [program.as_str(), "--exact", name, "--include-ignored", "--nocapture"];
        [format!("TEST_RANK={rank}")].into_iter().chain(host).chain(test.map(str::to_owned))
    };
    let spawn = |command: &mut Command| {
        command.envs(LOCAL).env("TEST_FOLDER", folder).env("TMPDIR", folder);
        command.stdout(log.try_clone().unwrap()).stderr(log.try_clone().unwrap()).spawn().unwrap()
    };
    let mut children: Vec<Child> = if start == Start::Id {
        (0..size).map(|rank| spawn(Command::new("env").args(rank_words(rank)))).collect()
    } else {
        let mut mpirun = Command::new("mpirun");
        mpirun.args(["--oversubscribe", "--bind-to", "none", "--enable-recovery"]);
        for rank in 0..size {
            mpirun.args((rank > 0).then_some(":")).args(["-n", "1", "env"]).args(rank_words(rank));
        }
        vec![spawn(&mut mpirun)]
    };

    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap_or_default();
    wait_for(|| {
        // mpirun may outlive ranks that never finalize.
        let passed = start != Start::Id && all_posted(folder, "passed", size);
        let ended = children.iter_mut().all(|child| child.try_wait().unwrap().is_some());
        passed || ended || read("log").contains("panicked")
    });
    let mut passed = all_posted(folder, "passed", size);
    for (rank, child) in children.iter_mut().enumerate() {
        if child.try_wait().unwrap().is_none() {
            // SAFETY: it takes no pointer, and the child has not been reaped.
            unsafe { libc::kill(child.id() as _, libc::SIGTERM) };
        }
        let status = child.wait().unwrap();
        println!("child {rank}: {status}");
        passed &=
            status.success() || start != Start::Id || read(&format!("passed-{rank}")) == "killed";
    }
    println!("{}", read("log"));
    assert!(passed, "a rank failed");
}
