//! What miniquad leaves out on Windows: dropped files, drags that leave the window, and the console.
#![expect(unsafe_code, reason = "these are Win32's own calls")]

use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::OnceLock;

use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::WindowFromDC;
use windows_sys::Win32::Graphics::OpenGL::wglGetCurrentDC;
use windows_sys::Win32::Media::Audio::waveOutGetNumDevs;
use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{ReleaseCapture, SetCapture};
use windows_sys::Win32::UI::Shell::{DefSubclassProc, DragFinish, DragQueryFileW, HDROP, SetWindowSubclass};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    WM_DROPFILES, WM_LBUTTONDOWN, WM_LBUTTONUP, WM_MBUTTONDOWN, WM_MBUTTONUP, WM_RBUTTONDOWN, WM_RBUTTONUP,
};

/// `MK_LBUTTON`, `MK_RBUTTON` and `MK_MBUTTON`.
const ANY_BUTTON: WPARAM = 0x01 | 0x02 | 0x10;

static RECEIVE: OnceLock<fn(PathBuf)> = OnceLock::new();

/// Call it on the window's thread, once the window is open. `receive` gets each file that is dropped.
pub fn attach(receive: fn(PathBuf)) {
    RECEIVE.get_or_init(|| receive);
    let mut processes = [0; 2];
    // SAFETY: the list is as long as is said, and `intercept` is a plain function, which outlives the window.
    unsafe {
        // A console that no shell shares was opened by a double click.
        if GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) == 1 {
            FreeConsole();
        }
        SetWindowSubclass(WindowFromDC(wglGetCurrentDC()), Some(intercept), 0, 0);
    }
}

pub fn has_speaker() -> bool {
    // SAFETY: it has no arguments and no conditions.
    unsafe { waveOutGetNumDevs() > 0 }
}

/// Sees each message before miniquad does.
unsafe extern "system" fn intercept(
    window: HWND,
    message: u32,
    wparam: WPARAM,
    lparam: LPARAM,
    _id: usize,
    _data: usize,
) -> LRESULT {
    // SAFETY: Windows passes a live window and a message's own arguments. Each buffer is as long as is said.
    unsafe {
        match message {
            WM_LBUTTONDOWN | WM_MBUTTONDOWN | WM_RBUTTONDOWN => _ = SetCapture(window),
            WM_LBUTTONUP | WM_MBUTTONUP | WM_RBUTTONUP if wparam & ANY_BUTTON == 0 => _ = ReleaseCapture(),
            // miniquad tells no one of a drop, and panics if it is a folder.
            WM_DROPFILES => {
                let files = wparam as HDROP;
                for index in 0..DragQueryFileW(files, u32::MAX, std::ptr::null_mut(), 0) {
                    let mut path = vec![0; DragQueryFileW(files, index, std::ptr::null_mut(), 0) as usize + 1];
                    let length = DragQueryFileW(files, index, path.as_mut_ptr(), path.len() as u32);
                    RECEIVE.get().inspect(|receive| receive(OsString::from_wide(&path[..length as usize]).into()));
                }
                DragFinish(files);
                return 0;
            }
            _ => {}
        }
        DefSubclassProc(window, message, wparam, lparam)
    }
}
