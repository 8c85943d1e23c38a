//! What the kernel shows of the cards, without the help of any runtime.

use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use hip_build::Platform;
use serde::Serialize;

/// The drivers' files and the PCI bus.
#[derive(Debug)]
pub struct Machine {
    pub nodes: Vec<Node>,
    /// The platform of each card on the PCI bus.
    pub pci_cards: Vec<Platform>,
}

/// A driver's file in `/dev`.
#[derive(Debug, Serialize)]
pub struct Node {
    pub path: String,
    /// The permissions, in octal.
    pub mode: String,
    pub group: String,
    /// Why it cannot be opened for reading and writing.
    pub error: Option<String>,
    /// Whether a device cgroup refused it (`EPERM`), as Slurm's does for a card outside the job.
    #[serde(skip)]
    pub fenced_off: bool,
}

impl Machine {
    /// Reads `dev` and `sys` under `top`.
    pub fn read(top: &Path) -> Self {
        let files = [entries(&top.join("dev")), entries(&top.join("dev/dri"))].concat();
        let devices = entries(&top.join("sys/bus/pci/devices"));
        Self {
            nodes: files.iter().filter_map(|file| node(top, file)).collect(),
            pci_cards: devices.iter().filter_map(|path| pci_card(path)).collect(),
        }
    }

    /// The node through which every program reaches the driver of `platform`.
    pub fn control_node(&self, platform: Platform) -> Option<&Node> {
        let (control, _) = node_names(platform);
        self.nodes.iter().find(|node| node.path == control)
    }

    /// Whether the control node exists and opens.
    pub fn opens(&self, platform: Platform) -> bool {
        self.control_node(platform).is_some_and(|node| node.error.is_none())
    }

    /// The nodes of the single cards.
    pub fn card_nodes(&self, platform: Platform) -> Vec<&Node> {
        let (_, prefix) = node_names(platform);
        let nodes = self.nodes.iter();
        nodes.filter(|node| is_numbered(&node.path, prefix)).collect()
    }
}

/// The driver's control node, and the start of each card's.
pub fn node_names(platform: Platform) -> (&'static str, &'static str) {
    match platform {
        Platform::Nvidia => ("/dev/nvidiactl", "/dev/nvidia"),
        Platform::Amd | Platform::Cpu => ("/dev/kfd", "/dev/dri/renderD"),
    }
}

fn is_numbered(path: &str, prefix: &str) -> bool {
    let number = path.strip_prefix(prefix);
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Describes `file` if it belongs to a card's driver. No other file is opened.
fn node(top: &Path, file: &Path) -> Option<Node> {
    const EPERM: i32 = 1;
    let path = format!("/{}", file.strip_prefix(top).ok()?.to_str()?);
    let drivers = [Platform::Amd, Platform::Nvidia].map(node_names);
    let belongs = |&(control, prefix): &(_, _)| path == control || is_numbered(&path, prefix);
    if !drivers.iter().any(belongs) && path != "/dev/nvidia-uvm" {
        return None;
    }
    let metadata = file.metadata().ok()?;
    let error = File::options().read(true).write(true).open(file).err();
    Some(Node {
        path,
        mode: format!("{:04o}", metadata.mode() & 0o777),
        group: match uzers::get_group_by_gid(metadata.gid()) {
            Some(group) => group.name().to_string_lossy().into_owned(),
            None => metadata.gid().to_string(),
        },
        fenced_off: error.as_ref().and_then(|error| error.raw_os_error()) == Some(EPERM),
        error: error.map(|error| error.to_string()),
    })
}

fn pci_card(device: &Path) -> Option<Platform> {
    let read = |name| std::fs::read_to_string(device.join(name)).ok();
    // Display controllers, co-processors and accelerators. Hygon's CPUs have its vendor number too.
    let class = read("class")?;
    if !["0x03", "0x0b40", "0x12"].iter().any(|kind| class.starts_with(kind)) {
        return None;
    }
    match read("vendor")?.trim() {
        "0x1d94" | "0x1002" => Some(Platform::Amd),
        "0x10de" => Some(Platform::Nvidia),
        _ => None,
    }
}
