use std::ffi::{CStr, CString};
use std::sync::LazyLock;

/// A `hipError_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Status(pub u32);

pub type Result<T = ()> = std::result::Result<T, Status>;

impl Status {
    pub const SUCCESS: Self = Self(0);
    pub const INVALID_VALUE: Self = Self(1);
    pub const OUT_OF_MEMORY: Self = Self(2);
    pub const NOT_INITIALIZED: Self = Self(3);
    pub const INVALID_CONFIGURATION: Self = Self(9);
    pub const INVALID_PITCH: Self = Self(12);
    pub const INVALID_SYMBOL: Self = Self(13);
    pub const INVALID_DIRECTION: Self = Self(21);
    pub const INVALID_FUNCTION: Self = Self(98);
    pub const NO_DEVICE: Self = Self(100);
    pub const INVALID_DEVICE: Self = Self(101);
    pub const INVALID_IMAGE: Self = Self(200);
    pub const NO_BINARY: Self = Self(209);
    pub const INVALID_KERNEL_FILE: Self = Self(218);
    pub const FILE_NOT_FOUND: Self = Self(301);
    pub const OPERATING_SYSTEM: Self = Self(304);
    pub const INVALID_HANDLE: Self = Self(400);
    pub const ILLEGAL_STATE: Self = Self(401);
    pub const NOT_FOUND: Self = Self(500);
    pub const NOT_READY: Self = Self(600);
    pub const ILLEGAL_ADDRESS: Self = Self(700);
    pub const OUT_OF_RESOURCES: Self = Self(701);
    pub const PEER_ALREADY_ENABLED: Self = Self(704);
    pub const PEER_NOT_ENABLED: Self = Self(705);
    pub const DESTROYED: Self = Self(709);
    pub const ASSERT: Self = Self(710);
    pub const ALREADY_REGISTERED: Self = Self(712);
    pub const NOT_REGISTERED: Self = Self(713);
    pub const LAUNCH_FAILURE: Self = Self(719);
    pub const COOPERATIVE_TOO_LARGE: Self = Self(720);
    pub const CAPTURE_UNSUPPORTED: Self = Self(900);
    pub const CAPTURE_INVALIDATED: Self = Self(901);
    pub const CAPTURE_MERGE: Self = Self(902);
    pub const CAPTURE_UNMATCHED: Self = Self(903);
    pub const CAPTURE_UNJOINED: Self = Self(904);
    pub const CAPTURE_ISOLATION: Self = Self(905);
    pub const CAPTURE_IMPLICIT: Self = Self(906);
    pub const CAPTURED_EVENT: Self = Self(907);
    pub const CAPTURE_WRONG_THREAD: Self = Self(908);
    pub const UNKNOWN: Self = Self(999);

    /// Fails with this status unless `holds`.
    pub fn unless(self, holds: bool) -> Result {
        if holds { Ok(()) } else { Err(self) }
    }

    pub fn name(self) -> &'static CStr {
        STATUSES.find(self.0).map_or(c"hipErrorUnknown", |entry| &entry.name)
    }

    pub fn description(self) -> &'static CStr {
        STATUSES.find(self.0).map_or(c"unknown error", |entry| &entry.description)
    }
}

static STATUSES: LazyLock<Table> = LazyLock::new(|| Table::read("hip/detail/statuses.h"));

/// The `X(name, value, "description")` list of one of the platform's headers.
pub struct Table(Vec<Entry>);

pub struct Entry {
    pub name: CString,
    value: u32,
    description: CString,
}

impl Table {
    pub fn read(header: &str) -> Self {
        let entry = |line: &str| {
            let (fields, _) = line.trim_start().strip_prefix("X(")?.rsplit_once(')')?;
            let mut fields = fields.splitn(3, ", ");
            Some(Entry {
                name: CString::new(fields.next()?).ok()?,
                value: fields.next()?.parse().ok()?,
                description: CString::new(fields.next().unwrap_or("").trim_matches('"')).ok()?,
            })
        };
        let headers = hip_build::cpu::HEADERS.iter();
        let lines = headers.filter(|(name, _)| *name == header).flat_map(|(_, text)| text.lines());
        Self(lines.filter_map(entry).collect())
    }

    pub fn find(&self, value: u32) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.value == value)
    }
}
