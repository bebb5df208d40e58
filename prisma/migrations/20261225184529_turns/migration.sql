-- AlterTable
ALTER TABLE "Conversation" ADD COLUMN     "workingSince" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "Utterance" DROP COLUMN "answered";
