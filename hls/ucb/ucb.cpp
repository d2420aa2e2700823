// Only the rewarded arm's mean and root are new in a slot, so there is one divider and one table.
#include "ucb.h"

#include "arm_scan.h"
#include "octave_table.h"

using namespace beamscout;

struct Statistics {
    ucb_count_t count;
    ucb_total_t total;
};

struct User {
    arm_t first, last;
    ucb_count_t t;
};

// Registers, which reset clears.
static register_word_t ucb_status = 0;
static ucb_count_t latest_count = 0;
static ucb_total_t latest_total = 0;
static bool initialised = false;

// RAM, which has no reset: the first job after one clears every arm, and gives each user them all.
static Statistics statistics[UCB_ARMS];
static Terms terms[ARM_ROWS][PARALLEL];
static User users[UCB_USERS];

static void store_arm(arm_t arm, const Statistics &played, const Terms &derived) {
#pragma HLS inline
    statistics[arm] = played;
    terms[arm.to_uint() / PARALLEL][arm.to_uint() % PARALLEL] = derived;
}

static void clear_arms(arm_t first, arm_t last) {
#pragma HLS inline
clear:
    for (unsigned arm = first; arm <= last; ++arm) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 1 max = UCB_ARMS
        store_arm(arm, Statistics{0, 0}, Terms{0, 0, false});
    }
}

static bool allowed(const command_word_t &command, const User &user, const Statistics &given) {
#pragma HLS inline
    const bool owned = command.arm >= user.first && command.arm <= user.last;
    switch (command.op.to_int()) {
    case OP_RUN:
        return owned && (command.value >> REWARD_BITS) == 0;
    case OP_READ:
        return owned;
    case OP_CHOOSE:
        return true;
    case OP_LOAD: // A mean must fit the reward's format. Adding rewards keeps it there.
        return owned && ((given.total >> REWARD_BITS) < given.count || given.total == 0);
    case OP_SET_TIME:
        return given.count != 0;
    case OP_ASSIGN:
        return command.value >= command.arm && command.value < UCB_ARMS;
    default:
        return false;
    }
}

static void update(const command_word_t &command, const Statistics &given, Statistics &arm,
                   User &user) {
#pragma HLS inline
    const ucb_count_t most = -1;
    const auto sum = arm.total + reward_t(command.value);
    switch (command.op.to_int()) {
    case OP_RUN: // A full counter is halved with its sum, which keeps the mean; t stops.
        arm = arm.count == most ? Statistics{(most >> 1) + 1, sum >> 1}
                                : Statistics{arm.count + 1, sum};
        if (user.t != most)
            ++user.t;
        break;
    case OP_LOAD:
        arm = given;
        break;
    case OP_SET_TIME:
        user.t = given.count;
        break;
    case OP_ASSIGN:
        arm = Statistics{0, 0};
        user = User{command.arm, command.value, 1};
        break;
    }
}

static errors_t operate(const command_word_t &command, scale_t scale, const Statistics &given,
                        const ucb_enable_t &enable, arm_t &chosen) {
#pragma HLS inline
    User user = users[command.user];
    Statistics arm = statistics[command.arm];
    const bool accepted = allowed(command, user, given);
    if (accepted)
        update(command, given, arm, user);
    latest_count = arm.count;
    latest_total = arm.total;
    if (!accepted)
        return ERROR_BAD_COMMAND;

    // No loop or branch lies here, so the tables are read while the division runs.
    Terms derived;
    derived.mean = divide<COUNT_BITS, REWARD_BITS>(arm.total >> REWARD_BITS, arm.total, arm.count);
    derived.root = octave_table(INVERSE_ROOT_ROM, arm.count);
    derived.tried = arm.count != 0;
    const gain_t gain = (scale * root_log_t(octave_table(ROOT_LOG_ROM, user.t))) >> SCALE_FRAC;
    store_arm(command.arm, arm, derived);
    users[command.user] = user;

    if (command.op == OP_ASSIGN)
        clear_arms(user.first, user.last);
    if (command.op != OP_RUN && command.op != OP_CHOOSE)
        return 0;
    return arm_scan(terms, user.first, user.last, enable, gain, chosen) ? 0 : ERROR_NO_ARM;
}

void ucb(register_word_t command, register_word_t &status, register_word_t &identity,
         register_word_t &build, scale_t scale, ucb_count_t count, ucb_total_t total,
         ucb_enable_t enable, ucb_count_t &arm_count, ucb_total_t &arm_total) {
    UCB_REGISTERS;
#pragma HLS reset variable = ucb_status
#pragma HLS reset variable = latest_count
#pragma HLS reset variable = latest_total
#pragma HLS reset variable = initialised
#pragma HLS array_partition variable = terms type = complete dim = 2

    if (!initialised) {
        clear_arms(0, UCB_ARMS - 1);
    each_user:
        for (int user = 0; user < UCB_USERS; ++user) {
#pragma HLS pipeline II = 1
            users[user] = User{0, UCB_ARMS - 1, 1};
        }
        initialised = true;
    }

    const command_word_t fields(command);
    errors_t errors = 0;
    arm_t chosen = 0;
    if (fields.op != OP_IDENTIFY)
        errors = operate(fields, scale, Statistics{count, total}, enable, chosen);
    arm_count = latest_count;
    arm_total = latest_total;
    finish_job<UCB_CODE, PARALLEL, UCB_ARMS>(command, errors, chosen, ucb_status, status, identity,
                                             build);
}
