use super::{Out, Text};
use crate::call::is_chosen_to_fail;
use crate::handles::Handle;
use crate::hazard::Hazard;
use crate::leaks;
use crate::rtc::{PROGRAMS, Program, is_spelled_as_demangled};
use crate::status::Table;
use parking_lot::Mutex;
use std::ffi::{CStr, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path};
use std::sync::LazyLock;

/// A `hiprtcResult`.
type Code = u32;
type Result<T = ()> = std::result::Result<T, Code>;

const INVALID_INPUT: Code = 3;
const INVALID_PROGRAM: Code = 4;
const COMPILATION: Code = 6;
const NAME_AFTER_COMPILATION: Code = 8;
const NAME_BEFORE_COMPILATION: Code = 9;
const INVALID_NAME: Code = 10;
const INTERNAL: Code = 11;

fn call(name: &str, body: impl FnOnce() -> Result) -> Code {
    leaks::report_at_exit();
    match is_chosen_to_fail(name) {
        true => INTERNAL,
        false => body().err().unwrap_or(0),
    }
}

fn with_program(name: &str, handle: Handle, body: impl FnOnce(&mut Program) -> Result) -> Code {
    call(name, || body(&mut PROGRAMS.get(handle).or(Err(INVALID_PROGRAM))?.lock()))
}

fn give<T>(out: Out<T>, value: T) -> Result {
    out.ok_or(INVALID_INPUT)?.write(value);
    Ok(())
}

/// # Safety
/// `out` must be null or have room for `bytes`.
unsafe fn give_bytes(out: *mut u8, bytes: &[u8]) -> Result {
    if out.is_null() {
        return Err(INVALID_INPUT);
    }
    // SAFETY: the caller has made room.
    unsafe { out.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    Ok(())
}

/// # Safety
/// `list` must be null or hold `count` strings, which last for `'a`.
unsafe fn texts<'a>(list: *const Text, count: i32) -> Result<Vec<&'a CStr>> {
    let count = usize::try_from(count).or(Err(INVALID_INPUT))?;
    // SAFETY: the index is within the list.
    let text = |index| unsafe { list.as_ref().and_then(|_| (*list.add(index)).get()) };
    (0..count).map(|index| text(index).ok_or(INVALID_INPUT)).collect()
}

fn path(text: &CStr) -> &Path {
    Path::new(OsStr::from_bytes(text.to_bytes()))
}

fn image(program: &Program) -> Result<&[u8]> {
    Ok(&program.code.as_ref().ok_or(INVALID_PROGRAM)?.image)
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetErrorString(code: Code) -> *const c_char {
    static CODES: LazyLock<Table> = LazyLock::new(|| Table::read("hip/hiprtc.h"));
    CODES.find(code).map_or(c"unknown hiprtc error", |entry| &entry.name).as_ptr()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hiprtcCreateProgram(
    program: Out<Handle>,
    source: Text,
    name: Text,
    header_count: i32,
    headers: *const Text,
    header_names: *const Text,
) -> Code {
    call("hiprtcCreateProgram", || {
        // SAFETY: HIP's caller gives this many of each.
        let (headers, names) =
            unsafe { (texts(headers, header_count)?, texts(header_names, header_count)?) };
        Hazard::EmptyHeader.stop_if(|| headers.iter().any(|text| text.is_empty()));
        let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !names.iter().flat_map(|name| path(name).components()).all(stays_inside) {
            return Err(INVALID_INPUT);
        }
        let name = name.get().and_then(|name| path(name).file_name());
        let headers = names.into_iter().zip(headers);
        let created = Program {
            name: name.unwrap_or("program.cpp".as_ref()).into(),
            source: source.get().ok_or(INVALID_INPUT)?.to_bytes().into(),
            headers: headers
                .map(|(name, text)| (path(name).into(), text.to_bytes().into()))
                .collect(),
            expressions: Vec::new(),
            log: String::new(),
            code: None,
        };
        program.ok_or(INVALID_INPUT)?.write(PROGRAMS.insert(Mutex::new(created)));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcDestroyProgram(program: Option<&mut Handle>) -> Code {
    call("hiprtcDestroyProgram", || {
        let handle = std::mem::take(program.ok_or(INVALID_INPUT)?);
        PROGRAMS.remove(handle).map(drop).or(Err(INVALID_PROGRAM))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcAddNameExpression(program: Handle, expression: Text) -> Code {
    with_program("hiprtcAddNameExpression", program, |program| {
        if program.code.is_some() {
            return Err(NAME_AFTER_COMPILATION);
        }
        let expression = expression.get().ok_or(INVALID_INPUT)?.to_owned();
        Hazard::InstanceTwice.stop_if(|| program.expressions.contains(&expression));
        program.expressions.push(expression);
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hiprtcCompileProgram(
    program: Handle,
    count: i32,
    options: *const Text,
) -> Code {
    with_program("hiprtcCompileProgram", program, |program| {
        // SAFETY: HIP's caller gives this many options.
        program.compile(&unsafe { texts(options, count) }?);
        image(program).map(drop).or(Err(COMPILATION))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetLoweredName(
    program: Handle,
    expression: Text,
    name: Out<*const c_char>,
) -> Code {
    with_program("hiprtcGetLoweredName", program, |program| {
        let code = program.code.as_ref().ok_or(NAME_BEFORE_COMPILATION)?;
        let index = program.expressions.iter().position(|it| Some(&**it) == expression.get());
        let lowered = index.and_then(|index| code.lowered_names[index].as_ref());
        let (lowered, expression) = lowered.zip(expression.get()).ok_or(INVALID_NAME)?;
        Hazard::InstanceSpelling.stop_if(|| !is_spelled_as_demangled(expression, lowered));
        give(name, lowered.as_ptr())
    })
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetProgramLogSize(program: Handle, len: Out<usize>) -> Code {
    with_program("hiprtcGetProgramLogSize", program, |program| give(len, program.log.len() + 1))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hiprtcGetProgramLog(program: Handle, log: *mut u8) -> Code {
    with_program("hiprtcGetProgramLog", program, |program| {
        // SAFETY: HIP's caller has made room for the size that it was given.
        unsafe { give_bytes(log, &[program.log.as_bytes(), &[0]].concat()) }
    })
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetCodeSize(program: Handle, len: Out<usize>) -> Code {
    with_program("hiprtcGetCodeSize", program, |program| give(len, image(program)?.len()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hiprtcGetCode(program: Handle, code: *mut u8) -> Code {
    // SAFETY: HIP's caller has made room for the size that it was given.
    with_program("hiprtcGetCode", program, |program| unsafe { give_bytes(code, image(program)?) })
}
