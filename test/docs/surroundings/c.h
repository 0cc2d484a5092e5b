#pragma once

#include <hc/hc.h>
