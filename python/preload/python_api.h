/* The library is preloaded into every child process, which may be another version of Python, or no
   Python at all. So it calls only functions that each version from 3.8 has, all weakly, and uses
   none of the macros that know an object's layout. */
#pragma once

#include <Python.h>

#pragma weak PyArg_ParseTuple
#pragma weak PyCFunction_NewEx
#pragma weak PyDict_SetItemString
#pragma weak PyErr_Print
#pragma weak PyFile_SetOpenCodeHook
#pragma weak PyImport_ImportModule
#pragma weak PyList_Append
#pragma weak PyList_New
#pragma weak PyLong_FromVoidPtr
#pragma weak PyObject_CallMethod
#pragma weak PyRun_StringFlags
#pragma weak PySys_AddAuditHook
#pragma weak PySys_GetObject
#pragma weak Py_BuildValue
#pragma weak Py_DecRef
#pragma weak Py_IsInitialized
