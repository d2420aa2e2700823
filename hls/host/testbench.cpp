// The self-checking C testbench of one kernel: build it with -DCALL=call_<kernel>.
//
// It runs a script from tests/hls/vectors.py, whose expected values are the golden model's. Each
// step is a word and hexadecimal numbers:
//   write OFFSET VALUE   set a register
//   run N WORD...        start a job on a packet of N 64-bit words
//   answer N WORD...     the packet that the job must have sent
//   read OFFSET VALUE    what a register must now hold
//   end                  so that a script cut short does not pass

#include <fstream>
#include <iostream>
#include <string>

#include "calls.h"

using namespace beamscout;

static std::vector<uint64_t> read_packet(std::istream &script) {
    size_t count = 0;
    script >> count;
    std::vector<uint64_t> words;
    for (uint64_t word; words.size() < count && script >> word;)
        words.push_back(word);
    return words;
}

int main(int argc, char **argv) {
    std::ifstream script(argc == 2 ? argv[1] : "");
    script >> std::hex;
    std::vector<uint32_t> registers(1 << ADDRESS_BITS >> 2);
    std::vector<uint64_t> answer;
    int jobs = 0, checks = 0, failures = 0;
    const auto check = [&](const char *what, size_t where, uint64_t found, uint64_t expected) {
        ++checks;
        if (found != expected && ++failures <= 10)
            std::cout << "job " << jobs << ": " << what << " " << where << " is 0x" << std::hex
                      << found << ", not 0x" << expected << std::dec << "\n";
    };

    std::string step;
    size_t offset = 0;
    uint32_t value = 0;
    while (script >> step && step != "end") {
        if (step == "write" && script >> offset >> value) {
            registers.at(offset / 4) = value;
        } else if (step == "read" && script >> offset >> value) {
            check("the register at byte", offset, registers.at(offset / 4), value);
        } else if (step == "run") {
            const std::vector<uint64_t> packet = read_packet(script);
            Job job{registers.data(), reinterpret_cast<const uint8_t *>(packet.data()),
                    packet.size() * sizeof(uint64_t)};
            CALL(job);
            ++jobs;
            answer = job.answer;
            check("the framing of packet", 0, job.well_formed, true);
        } else if (step == "answer") {
            const std::vector<uint64_t> expected = read_packet(script);
            check("the length of packet", 0, answer.size(), expected.size());
            for (size_t i = 0; i < answer.size() && i < expected.size(); ++i)
                check("word", i, answer[i], expected[i]);
        } else {
            break;
        }
    }
    if (step != "end" || jobs == 0) {
        std::cout << "FAIL: give the path of a whole script from tests/hls/vectors.py\n";
        return 2;
    }
    std::cout << (failures ? "FAIL: " : "PASS: ") << jobs << " jobs, " << checks << " checks, "
              << failures << " wrong\n";
    return failures != 0;
}
